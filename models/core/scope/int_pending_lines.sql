-- One row per line of a pending part, with the key of its content. An erased line is empty, and left out.

select
    lines.part_id,
    lines.line_number,
    parts.needs_assembly,
    {{ line_order('lines.part_id', 'lines.line_number') }} as record_id,
    -- A footer's row means something else than the same text further up.
    {{ fingerprint(
        'parts.context_key', "case when lines.line_number >= parts.footer_line_number then 'footer' end", 'lines.line'
    ) }} as content_key
from {{ source('raw', 'lines') }} as lines
inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
where lines.line <> ''
