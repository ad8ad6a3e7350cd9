-- One row per CSV file whose header gives one of its feed's ids: whether it gives the best one.
-- A feed is left out if a processor, a link or a constant may give that id instead.

{{ config(materialized='view') }}

with ids as (
    select feed, field, field_name, id_rank = min(id_rank) over (partition by feed) as is_best
    from {{ ref('stg_feed_ids') }}
    where field is not null
),

-- The delivered fields that become an id. A constant has no name.
id_sources as (
    select ids.feed, ids.field_name, ids.is_best, case when rules.action <> 'new' then rules.source_field end as source
    from ids
    inner join {{ ref('stg_field_rules') }} as rules on ids.feed = rules.feed and ids.field = rules.target_field

    union all

    select ids.feed, ids.field_name, ids.is_best, ids.field as source
    from ids
    anti join {{ ref('stg_field_rules') }} as rules
        on ids.feed = rules.feed and ids.field = rules.source_field and rules.action not in ('copy', 'new')
),

judged_feeds as (
    select id_sources.feed, min(id_sources.field_name) as best_id_field
    from id_sources
    inner join {{ ref('stg_feeds') }} as feeds on id_sources.feed = feeds.feed
    where id_sources.is_best and not feeds.has_processor
    group by id_sources.feed
    having not bool_or(id_sources.source is null or (cardinality(feeds.links) > 0 and contains(id_sources.source, '.')))
),

header_names as (
    select file_id, part_id, feed, explode(header_fields) as field
    from {{ ref('stg_parts') }}
    where file_id is not null and lines_read > 0
),

parts as (
    select header_names.file_id, header_names.feed, bool_or(id_sources.is_best) as has_best_id
    from header_names
    inner join id_sources on header_names.feed = id_sources.feed and header_names.field = id_sources.source
    group by header_names.file_id, header_names.part_id, header_names.feed
)

select parts.file_id, judged_feeds.best_id_field, bool_and(parts.has_best_id) as has_best_id
from parts
inner join judged_feeds on parts.feed = judged_feeds.feed
group by parts.file_id, judged_feeds.best_id_field
