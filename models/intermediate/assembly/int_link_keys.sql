-- One row per pending row of a linked file, link, and key by which it is found.
-- A malformed row has the best guess at its key, which tells whose it is, and no fields.

{{ config(materialized='view') }}

with linked_parts as (
    select distinct parts.copy_id, parts.part_id, links.link, links.own_fields
    from {{ ref('stg_linked_parts') }} as parts
    inner join {{ ref('stg_feed_links') }} as links on parts.feed = links.feed and parts.link = links.link
)

select
    lines.feed,
    linked_parts.link,
    linked_parts.copy_id,
    lines.record_id as row_id,
    case when lines.fault is null then lines.fields end as fields,
    unnest({{ link_keys('lines.fields', 'linked_parts.own_fields') }}) as link_key
from {{ ref('int_parsed_records') }} as lines
inner join linked_parts on lines.part_id = linked_parts.part_id
