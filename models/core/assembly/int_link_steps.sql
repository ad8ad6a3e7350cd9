-- One row per pending line, link that leads from it, and row that the link finds in one copy of its file.
-- Where a key finds no row, row_id is null.

{{ config(materialized='view') }}

with wanted as (
    select lookups.record_id as parent_id, lookups.link, lookups.copy_id, lookups.link_key
    from {{ ref('int_link_lookups') }} as lookups
    semi join {{ ref('int_taken_links') }} as taken
        on lookups.record_id = taken.parent_id and lookups.link = taken.link and lookups.copy_id = taken.copy_id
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
