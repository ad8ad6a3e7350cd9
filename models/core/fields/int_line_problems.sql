-- One row per reason to reject a new line.

{{ config(materialized='view') }}

with lines as {{ materialized(false) }} (
    select content_key, feed, fault from {{ ref('int_new_contents') }}
),

id_fields as (
    select feed, {{ string_agg(excerpt('field_name'), "' or '", order_by='id_rank') }} as names
    from {{ ref('stg_feed_ids') }}
    where field_name is not null
    group by feed
),

blocked_devices as (
    select casts.content_key, 'invalid_id' as reason, casts.field, min(casts.value) as device_id
    from {{ ref('casts') }} as casts
    inner join {{ ref('stg_feeds') }} as feeds on casts.feed = feeds.feed
    semi join {{ ref('stg_blocked_ids') }} as blocked on {{ lower('casts.value') }} = blocked.id_value
    where feeds.kind = 'user_matches' and casts.field = 'device_id'
    group by casts.content_key, casts.field
),

field_problems as (
    select content_key, reason, field, {{ excerpt('device_id') }} || ' is in seeds/blocked_ids.csv.' as message
    from blocked_devices
    union all
    select * from {{ ref('int_long_values') }}
    union all
    select * from {{ ref('value_checks') }}
    union all
    select * from {{ ref('kind_checks') }}
    union all
    select * from {{ ref('pii_checks') }}
),

usable_ids as (
    select content_key from {{ ref('int_id_values') }}
    where why_ignored is null
),

lines_without_id as (
    select lines.*
    from lines
    anti join usable_ids on lines.content_key = usable_ids.content_key
    -- A product or a group without its id lacks a required field.
    where lines.fault is null and lines.feed in (select feed_ids.feed from {{ ref('stg_feed_ids') }} as feed_ids)
)

-- A line that cannot be read, or that a processor left out, has that one problem.
select content_key, fault.reason, null as field, fault.message
from lines
where fault is not null

union all

select problems.content_key, problems.reason, problems.field, problems.message
from field_problems as problems
inner join lines on problems.content_key = lines.content_key
where lines.fault is null

union all

select
    lines_without_id.content_key,
    case when count(ids.id_value) > 0 then 'invalid_id' else 'missing_id' end as reason,
    null as field,
    coalesce(
        {{ string_agg('ids.why_ignored', "' '", order_by='ids.id_rank, ids.id_value') }},
        'The line has no id in ' || max(id_fields.names)
        || '. If no line has one, see the feed''s `ids`, `format`, `delimiter`, `skip_lines` and `columns`.',
        'The line has no id before its ^.'
    ) as message
from lines_without_id
left join {{ ref('int_id_values') }} as ids on lines_without_id.content_key = ids.content_key
left join id_fields on lines_without_id.feed = id_fields.feed
group by lines_without_id.content_key
