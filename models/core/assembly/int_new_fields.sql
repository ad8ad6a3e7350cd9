-- One row per distinct record that the rules have not seen: a plain line, or one that was linked or processed.

{{ config(materialized='view') }}

select content_key, part_id, feed, caret_id, line_length, fields, fault
from {{ ref('int_parsed_lines') }}
where not needs_assembly

union all

select content_key, part_id, feed, caret_id, null as line_length, fields, fault
from {{ ref('int_assembled_records') }}
where is_new
