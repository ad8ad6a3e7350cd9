-- One row per file and warning about some of its lines.

{{ config(materialized='view') }}

with missing_links as (
    select part_id, record_id, line_number, explode(missing_links) as link
    from {{ ref('int_stored_records') }}
    where not is_filtered
),

used_rows as (
    select explode(linked_ids) as record_id from {{ ref('int_stored_records') }}
    union all
    -- The rows that are rejected instead.
    select record_id from {{ ref('int_stored_records') }}
    where not is_accepted
),

unused_rows as (
    select distinct linked.file_id, linked.source_file, lines.part_id, lines.line_number
    from {{ ref('stg_linked_parts') }} as linked
    inner join {{ source('raw', 'lines') }} as lines on linked.part_id = lines.part_id
    anti join used_rows on {{ line_order('lines.part_id', 'lines.line_number') }} = used_rows.record_id
    where linked.is_paired and lines.line <> '' and {{ may_have_rows(ref('stg_linked_parts'), 'is_paired') }}
)

select
    parts.file_id,
    'link_not_found' as warning,
    concat(
        'Some lines find no linked row, and are imported without it. The first is line ', min(lines.line_number),
        ', for the link ', min_by(lines.link, (lines.line_number, lines.link)), '. If none finds one, see its `keys`.'
    ) as message,
    count(distinct lines.record_id) as line_count
from missing_links as lines
inner join {{ ref('stg_parts') }} as parts on lines.part_id = parts.part_id
group by parts.file_id

union all

select
    file_id,
    'link_unused' as warning,
    concat(
        'Some linked rows belong to no line, and are not imported. The first is line ',
        min_by(line_number, (source_file, line_number)), ' of ', min(source_file), '.'
    ) as message,
    count(*) as line_count
from unused_rows
group by file_id

union all

select file_id, warning, message, line_count from {{ ref('int_order_warnings') }}
