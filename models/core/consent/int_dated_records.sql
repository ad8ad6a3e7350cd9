-- One row per accepted, imported line of a feed with `retention_days`, with the times that may tell its age.

{{ config(materialized='view', meta={'on_spark': 'view'}) }}

select
    records.record_id,
    records.feed,
    records.kind,
    feeds.retention_days,
    parts.delivery_date,
    parts.delivered_at,
    case records.kind
        when 'events' then cast({{ value_of('contents.fields', 'event_at') }} as timestamp)
        when 'user_matches' then cast({{ value_of('contents.fields', 'seen_at') }} as timestamp)
    end as written_at,
    {{ as_of() }} as as_of
from {{ ref('int_imported_records') }} as records
inner join {{ ref('stg_feeds') }} as feeds on records.feed = feeds.feed
inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
where
    records.is_accepted and feeds.retention_days is not null
    and {{ may_have_rows(ref('stg_feeds'), 'retention_days is not null') }}
