-- One row per id of a new line, cleaned and checked as seeds/id_types.csv says.

with delivered as (
    select cast_values.content_key, cast_values.value, feed_ids.*
    from {{ ref('int_cast_values') }} as cast_values
    inner join {{ ref('stg_feed_ids') }} as feed_ids
        on cast_values.feed = feed_ids.feed and cast_values.field = feed_ids.field
    where cast_values.value <> {{ erased_mark() }}

    union all

    select lines.content_key, lines.caret_id as value, feed_ids.*
    from {{ ref('int_new_contents') }} as lines
    inner join {{ ref('stg_feed_ids') }} as feed_ids on lines.feed = feed_ids.feed
    where lines.caret_id is not null and feed_ids.field is null
),

cleaned as (
    select distinct
        content_key,
        id_rank,
        id_type,
        pattern,
        case when is_lower_cased then {{ lower('value') }} else value end as id_value
    from delivered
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
from cleaned

union all

-- The id of a product or a group is taken as it is.
select distinct
    cast_values.content_key,
    0 as id_rank,
    -- No type in the seed can have this name, so no person has the same key.
    ' ' || cast_values.field as id_type,
    cast_values.value as id_value,
    null as why_ignored
from {{ ref('int_cast_values') }} as cast_values
inner join {{ ref('stg_feeds') }} as feeds on cast_values.feed = feeds.feed and cast_values.field = feeds.own_id_field
where cast_values.value is not null
