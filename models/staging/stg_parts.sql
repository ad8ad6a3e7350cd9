-- One row per landed text file of a declared feed: a whole file, or one member of an archive.

select
    parts.part_id,
    parts.file_id,
    files.feed,
    files.source_file,
    parts.archive_member,
    files.delivery_date,
    parts.format,
    parts.delimiter,
    parts.header_line,
    parts.line_count as lines_read,
    [{{ trimmed('name') }} for name in parts.header] as header
from {{ source('raw', 'parts') }} as parts
inner join {{ ref('stg_files') }} as files on parts.file_id = files.file_id
