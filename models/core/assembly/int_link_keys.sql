-- One row per pending row of a linked file, link, and key by which it is found.
-- A malformed row has the best guess at its key, which tells whose it is.

{{ config(materialized='view') }}

with linked_parts as (
    select distinct parts.copy_id, parts.part_id, links.link, links.own_fields
    from {{ ref('stg_linked_parts') }} as parts
    inner join {{ ref('stg_feed_links') }} as links on parts.feed = links.feed and parts.link = links.link
),

linked_rows as (
    select
        lines.feed,
        linked_parts.link,
        linked_parts.copy_id,
        lines.record_id as row_id,
        lines.fault is null as is_readable,
        linked_parts.own_fields,
        {{ key_entries('lines.fields', 'linked_parts.own_fields') }} as entries
    from {{ ref('int_parsed_records') }} as lines
    inner join linked_parts on lines.part_id = linked_parts.part_id
),

keyed_rows as (
    select feed, link, copy_id, row_id, is_readable, explode({{ link_keys('entries', 'own_fields') }}) as link_key
    from linked_rows
)

select *, bool_or(is_readable) over (partition by copy_id, link, link_key) as key_is_readable
from keyed_rows
