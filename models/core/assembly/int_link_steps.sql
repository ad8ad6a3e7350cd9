-- One row per pending line, link that leads from it, and row that the link finds in one copy of its file.
-- Where a key finds no row, row_id is null. Where there is no such file, copy_id is 0.

{{ config(materialized='view') }}

-- What each text file is to a pending main file: itself, which is the link '', or one of its links.
with roles as (
    select file_id, feed, part_id, '' as link from {{ ref('int_pending_parts') }}
    where file_id is not null
    union all
    select file_id, feed, part_id, link from {{ ref('stg_linked_parts') }}
    where file_id in (select parts.file_id from {{ ref('int_pending_parts') }} as parts)
),

next_links as (
    select distinct roles.part_id, links.link, links.parent_fields, coalesce(linked.copy_id, 0) as copy_id
    from roles
    inner join {{ ref('stg_feed_links') }} as links on roles.feed = links.feed and roles.link = links.parent_link
    left join {{ ref('stg_linked_parts') }} as linked on roles.file_id = linked.file_id and links.link = linked.link
),

parent_keys as (
    select
        parents.record_id as parent_id,
        next_links.link,
        next_links.copy_id,
        next_links.parent_fields,
        {{ key_entries('parents.fields', 'next_links.parent_fields') }} as entries
    from {{ ref('int_parsed_records') }} as parents
    inner join next_links on parents.part_id = next_links.part_id
),

wanted as (
    select parent_id, link, copy_id, explode({{ link_keys('entries', 'parent_fields') }}) as link_key
    from parent_keys
)

select
    wanted.parent_id,
    wanted.link,
    wanted.copy_id,
    cast(row_number() over (
        partition by wanted.parent_id, wanted.link, wanted.copy_id order by found.row_id nulls last
    ) as integer) as place,
    found.row_id,
    found.is_readable,
    found.key_is_readable is not true as is_missing
from wanted
left join {{ ref('int_link_keys') }} as found
    on wanted.copy_id = found.copy_id and wanted.link = found.link and wanted.link_key = found.link_key
