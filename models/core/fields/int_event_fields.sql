-- One row per new event and field that seeds/event_specs.csv lists for its type.

with events as (
    select lines.content_key, lines.feed, feeds.event_type
    from {{ ref('int_new_contents') }} as lines
    inner join {{ ref('stg_feeds') }} as feeds on lines.feed = feeds.feed
    where feeds.kind = 'events'
),

written_types as (
    select content_key, min(value) as event_type
    from {{ ref('value_mapping') }}
    where field = 'event_type' and feed in (select events.feed from events)
    group by content_key
)

select events.content_key, specs.field, specs.cast_to, specs.is_required
from events
left join written_types on events.content_key = written_types.content_key
inner join {{ ref('stg_event_specs') }} as specs
    on {{ lower('coalesce(written_types.event_type, events.event_type)') }} = specs.event_type
where {{ may_have_rows(ref('stg_feeds'), "kind = 'events'") }} and {{ may_have_rows(ref('stg_event_specs')) }}
