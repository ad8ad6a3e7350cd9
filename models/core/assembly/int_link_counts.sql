-- One row per pending main file with links: the rows that it and its linked files have, and that its links would give.

with file_parts as (
    select file_id, part_id from {{ ref('int_pending_parts') }}
    union
    select file_id, part_id from {{ ref('stg_linked_parts') }}
),

delivered as (
    select file_parts.file_id, sum(parts.lines_read) as row_count
    from file_parts
    inner join {{ ref('int_pending_parts') }} as parts on file_parts.part_id = parts.part_id
    group by file_parts.file_id
),

links as (
    select file_id, link, sum(row_count) as row_count
    from {{ ref('int_link_reach') }}
    group by file_id, link
)

select
    links.file_id,
    cast(delivered.row_count as bigint) as delivered_rows,
    cast(least(sum(links.row_count), 1e18) as bigint) as linked_rows,
    max_by(links.link, (links.row_count, links.link)) as largest_link
from links
inner join delivered on links.file_id = delivered.file_id
group by links.file_id, delivered.row_count
