-- One row per distinct line that no build has read yet. Only these are parsed, mapped and checked.

with stored as (
    {{ stored_keys('int_contents', 'content_key', 'uuid') }}
),

first_lines as (
    select
        lines.content_key,
        min(lines.record_id) as record_id
    from {{ ref('int_pending_lines') }} as lines
    anti join stored on lines.content_key = stored.content_key
    group by lines.content_key
)

select
    first_lines.content_key,
    parts.part_id,
    parts.feed,
    parts.format as file_format,
    -- How the line is written. With `in` on the file's format, DuckDB would expect few lines, and plan joins badly.
    case
        when parts.format = 'excel' then 'csv'
        when parts.format in ('json', 'parquet') then 'jsonl'
        else parts.format
    end as format,
    {{ strlen('lines.line') }} as line_length,
    lines.cells,
    lines.line_number >= parts.footer_line_number as is_footer,
    -- The loaders keep only the start of a line that is too long or too wide, and add which it was.
    case
        when {{ strlen('lines.line') }} > 1048576 then 'length'
        when lines.line like concat('%', chr(10), 'excess: length') then 'length'
        when lines.line like concat('%', chr(10), 'excess: width') then 'width'
    end as excess,
    -- That start is still read, for its id.
    case when excess is null then lines.line else left({{ regex_remove('lines.line', '\\nexcess: \\w+$') }}, 10000) end
        as line
from {{ ref('int_unread_lines') }} as lines
inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
inner join first_lines on {{ line_order('lines.part_id', 'lines.line_number') }} = first_lines.record_id
