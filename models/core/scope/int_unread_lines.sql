-- One row per line that this build reads, with its text.

{{ config(materialized='view') }}

select lines.part_id, lines.line_number, cast(null as bigint) as text_id, lines.line, lines.cells
from {{ source('raw', 'own_lines') }} as lines
semi join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id

union all

select lines.part_id, lines.line_number, lines.text_id, texts.line, texts.cells
from {{ ref('int_pending_texts') }} as lines
inner join {{ source('raw', 'texts') }} as texts on lines.text_id = texts.text_id
