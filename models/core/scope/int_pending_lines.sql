-- One row per line that this build reads, with the key of its content. An erased line is empty, and left out.

select
    lines.part_id,
    lines.line_number,
    parts.needs_assembly,
    case when parts.shares_records then lines.text_id end as text_id,
    {{ line_order('lines.part_id', 'lines.line_number') }} as record_id,
    -- A footer's row means something else than the same text further up.
    {{ fingerprint(
        'parts.context_key', "case when lines.line_number >= parts.footer_line_number then 'footer' end", 'lines.line'
    ) }} as content_key
from {{ ref('int_unread_lines') }} as lines
inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
where lines.line <> ''
