-- One row per row of int_records that is stored by itself, or is in int_needed_lines.

{{ config(materialized='view') }}

select record_id, part_id, line_number, false as is_repeat, * {{ exclude('record_id, part_id, line_number') }}
from {{ ref('int_stored_records') }}
where text_id is null

union all

select
    {{ line_order('lines.part_id', 'lines.line_number') }} as record_id,
    lines.part_id,
    lines.line_number,
    lines.is_repeat,
    records.* {{ exclude('record_id, part_id, line_number') }}
from {{ ref('int_needed_lines') }} as lines
inner join {{ ref('int_stored_records') }} as records on lines.text_id = records.text_id
