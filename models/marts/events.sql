-- One row per event.

with events as (
    select
        cast(records.profile_key as string) as profile_id,
        coalesce({{ value_of('contents.fields', 'event_type') }}, feeds.event_type) as event_type,
        {{ value_of('contents.fields', 'event_id') }} as event_id,
        coalesce(cast({{ value_of('contents.fields', 'event_at') }} as timestamp), parts.delivered_at) as event_at,
        cast(coalesce(properties.properties, '{}') as {{ sql_type('json') }}) as properties,
        records.feed,
        parts.source_file,
        records.line_number,
        parts.archive_member,
        records.record_id,
        records.apply_order
    from {{ ref('int_records_in_force') }} as records
    inner join {{ ref('stg_feeds') }} as feeds on records.feed = feeds.feed
    inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    left join {{ ref('int_properties') }} as properties on records.content_key = properties.content_key
    where records.kind = 'events'
)

select * {{ exclude('apply_order') }}
from events
-- A later event of the same profile, type, id and time replaces the earlier. One without an id replaces nothing.
qualify
    event_id is null
    or row_number() over (partition by profile_id, event_type, event_id, event_at order by apply_order desc) = 1
