-- One row per pending line of a feed with links or a processor, be it of a main file or a linked one.

select
    lines.record_id,
    lines.part_id,
    lines.line_number,
    parts.file_id,
    parts.feed,
    parts.context_key,
    parsed.caret_id,
    parsed.fields,
    parsed.fault
from {{ ref('int_pending_lines') }} as lines
inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
inner join {{ ref('int_parsed_lines') }} as parsed on lines.content_key = parsed.content_key
where lines.needs_assembly and parsed.needs_assembly
