-- One row per id of a new line, with why it is ignored if it is blocked or invalid. A line may repeat one.

with ids as (
    select
        content_key, id_rank, id_type, pattern, cleaned_as, id_value, plain_value, bare_phone,
        value as delivered_value
    from {{ ref('clean_ids') }}
    where origin = 'line' and id_value <> ''
),

blocked as (
    select distinct id_type, {{ lower('id_value') }} as id_value
    from {{ ref('clean_ids') }}
    where origin = 'blocked'
),

checked as (
    select
        ids.*,
        case
            -- A national number in the seed is blocked in every country.
            when coalesce(blocked.id_value, national.id_value) is not null
                then 'counts as no id. It is in seeds/blocked_ids.csv.'
            when {{ has_lost_digits('ids.plain_value') }}
                then 'has lost its digits in a spreadsheet. Ask for the file with that column saved as text.'
            when not {{ fits_id_pattern('ids.id_value', 'ids.pattern', ref('stg_feed_ids')) }}
                then 'is not valid. It does not fit seeds/id_types.csv.'
            when ids.cleaned_as = 'email' and not ({{ is_valid_email('ids.id_value') }})
                then 'is not one address: it holds a space or a comma, or ends in a dot.'
            when ids.cleaned_as = 'phone' and not {{ is_valid_phone('ids.id_value') }}
                then 'is not one number of 6 to 15 digits.'
        end as fault,
        coalesce(blocked.id_value, national.id_value) is not null as is_blocked
    from ids
    left join blocked on ids.id_type = blocked.id_type and {{ lower('ids.id_value') }} = blocked.id_value
    left join blocked as national on ids.id_type = national.id_type and ids.bare_phone = national.id_value
)

select
    content_key,
    id_rank,
    id_type,
    id_value,
    delivered_value,
    case
        when fault is not null then concat('The ', id_type, ' ', {{ excerpt('delivered_value') }}, ' ', fault)
    end as why_ignored,
    is_blocked
from checked

union all

-- `casts` has cleaned the id of a product or a group.
select distinct
    casts.content_key,
    0 as id_rank,
    -- No type in the seed can have this name, so no person has the same key.
    ' ' || casts.field as id_type,
    casts.value as id_value,
    casts.value as delivered_value,
    null as why_ignored,
    false as is_blocked
from {{ ref('casts') }} as casts
inner join {{ ref('stg_feeds') }} as feeds on casts.feed = feeds.feed and casts.field = feeds.own_id_field
where casts.value is not null
