-- One row per landed line of a main file, and per malformed linked row. With a year of snapshots that is very many, so
-- a model that is built each time reads only some parts of it, or int_needed_records.

{{ config(materialized='view', meta={'on_spark': 'view'}) }}

select record_id, part_id, line_number, * {{ exclude('record_id, part_id, line_number') }}
from {{ ref('int_stored_records') }}
where text_id is null

union all

select
    {{ line_order('lines.part_id', 'lines.line_number') }} as record_id,
    lines.part_id,
    lines.line_number,
    records.* {{ exclude('record_id, part_id, line_number') }}
from {{ source('raw', 'shared_lines') }} as lines
inner join {{ ref('int_stored_records') }} as records on lines.text_id = records.text_id
