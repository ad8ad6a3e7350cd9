-- One row per id of a person in a new line, as it came, and one without a line for an id that is typed to a command.

{{ config(materialized='view') }}

with delivered as (
    select casts.content_key, casts.feed, feed_ids.id_type, casts.value
    from {{ ref('casts') }} as casts
    inner join {{ ref('stg_feed_ids') }} as feed_ids on casts.feed = feed_ids.feed and casts.field = feed_ids.field
    where casts.value <> {{ erased_mark() }}

    union all

    select lines.content_key, lines.feed, feed_ids.id_type, lines.caret_id as value
    from {{ ref('int_new_contents') }} as lines
    inner join {{ ref('stg_feed_ids') }} as feed_ids on lines.feed = feed_ids.feed
    where lines.caret_id is not null and feed_ids.field is null

    union all

    select
        null as content_key,
        null as feed,
        {{ session_text('id_type') }} as id_type,
        {{ trimmed(session_text('id_value')) }} as value
)

select
    delivered.*,
    {{ lower('delivered.value') }} as in_lower_case,
    id_types.id_rank,
    id_types.is_lower_cased,
    id_types.pattern
from delivered
inner join {{ ref('stg_id_types') }} as id_types on delivered.id_type = id_types.id_type
