-- One row per id of a new line, with why it is ignored if seeds/blocked_ids.csv or seeds/id_types.csv say so.

with ids as (
    select distinct content_key, id_rank, id_type, pattern, id_value
    from {{ ref('clean_ids') }}
    where content_key is not null and id_value <> ''
)

select
    content_key,
    id_rank,
    id_type,
    id_value,
    case
        when {{ lower('id_value') }} in (select blocked.id_value from {{ ref('stg_blocked_ids') }} as blocked)
            then concat('The ', id_type, ' ', {{ excerpt('id_value') }}, ' is in seeds/blocked_ids.csv.')
        when not {{ fits_id_pattern('id_value', 'pattern', ref('stg_feed_ids')) }}
            then concat('The ', id_type, ' ', {{ excerpt('id_value') }}, ' does not fit seeds/id_types.csv.')
    end as why_ignored
from ids

union all

-- The id of a product or a group is taken as it is.
select distinct
    casts.content_key,
    0 as id_rank,
    -- No type in the seed can have this name, so no person has the same key.
    ' ' || casts.field as id_type,
    casts.value as id_value,
    null as why_ignored
from {{ ref('casts') }} as casts
inner join {{ ref('stg_feeds') }} as feeds on casts.feed = feeds.feed and casts.field = feeds.own_id_field
where casts.value is not null
