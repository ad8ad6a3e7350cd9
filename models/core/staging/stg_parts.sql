-- One row per landed text file of a declared feed: a whole file, or one member of an archive.
-- A part of a linked file has no file_id, because it may serve many main files.

with linked_parts as (
    select part_id, min(file_id) as first_file_id
    from {{ source('raw', 'links') }}
    group by part_id
)

select
    parts.part_id,
    parts.file_id,
    files.feed,
    parts.archive_member,
    files.delivery_date,
    files.landed_at,
    parts.format,
    parts.delimiter,
    parts.header_line,
    parts.lines_hash,
    parts.guessed_encoding,
    parts.footer_line_number,
    parts.stray_quote_line_number,
    parts.line_count as lines_read,
    {{ each('name in parts.header', trimmed('name')) }} as header,
    {{ each('name in parts.header', lower(field_name(trimmed('name')))) }} as header_fields
from {{ source('raw', 'parts') }} as parts
left join linked_parts on parts.part_id = linked_parts.part_id
inner join {{ ref('stg_files') }} as files on coalesce(parts.file_id, linked_parts.first_file_id) = files.file_id
