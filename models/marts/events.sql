-- One row per event.

with events as (
    select
        lines.profile_id,
        coalesce(lines.event_type, feeds.event_type) as event_type,
        lines.event_id,
        coalesce(lines.event_at, lines.delivered_at) as event_at,
        {{ as_object('properties.properties') }} as properties,
        lines.feed, lines.source_file, lines.line_number, lines.archive_member, lines.record_id, lines.apply_order
    from {{ ref('int_own_values') }} as lines
    inner join {{ ref('stg_feeds') }} as feeds on lines.feed = feeds.feed
    left join {{ ref('int_properties') }} as properties on lines.content_key = properties.content_key
    where lines.kind = 'events'
)

select profile_id, event_type, event_id, event_at, properties, feed, source_file, line_number, archive_member, record_id
from events
-- A later event of the same profile, type, id and time replaces the earlier. One without an id replaces nothing.
qualify
    event_id is null
    or row_number() over (partition by profile_id, event_type, event_id, event_at order by apply_order desc) = 1
