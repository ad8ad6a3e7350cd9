-- One row per pending line, link that leads from it, and key that it looks up in one copy of the link's file.
-- Where there is no such file, copy_id is 0.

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
        parents.record_id,
        next_links.link,
        next_links.copy_id,
        next_links.parent_fields,
        {{ key_entries('parents.fields', 'next_links.parent_fields') }} as entries
    from {{ ref('int_parsed_records') }} as parents
    inner join next_links on parents.part_id = next_links.part_id
)

select record_id, link, copy_id, explode({{ link_keys('entries', 'parent_fields') }}) as link_key
from parent_keys
