-- One row per id of a person as it came: in a new line, in a seed, or typed to a command.
-- An id in a seed has no feed, and its own key in the place of a line's. A typed one has neither.

{{ config(materialized='view') }}

with in_seeds as (
    select 'fix' as origin, id_type, id_value from {{ ref('stg_identity_fixes') }}
    union
    select 'fix' as origin, other_id_type as id_type, other_id_value as id_value from {{ ref('stg_identity_fixes') }}
    union
    select 'blocked' as origin, id_types.id_type, blocked.id_value
    from {{ ref('stg_blocked_ids') }} as blocked
    cross join {{ ref('stg_id_types') }} as id_types
)

select 'line' as origin, casts.content_key, casts.feed, feed_ids.id_type, casts.value
from {{ ref('casts') }} as casts
inner join {{ ref('stg_feed_ids') }} as feed_ids on casts.feed = feed_ids.feed and casts.field = feed_ids.field
where not contains(casts.value, {{ erased_mark() }})

union all

select 'line' as origin, lines.content_key, lines.feed, feed_ids.id_type, lines.caret_id as value
from {{ ref('int_new_contents') }} as lines
inner join {{ ref('stg_feed_ids') }} as feed_ids on lines.feed = feed_ids.feed
where lines.caret_id is not null and feed_ids.field is null

union all

select origin, {{ id_key('in_seeds') }} as content_key, null as feed, id_type, id_value as value
from in_seeds

union all

select
    'command' as origin,
    null as content_key,
    null as feed,
    {{ session_text('id_type') }} as id_type,
    {{ trimmed(session_text('id_value')) }} as value
