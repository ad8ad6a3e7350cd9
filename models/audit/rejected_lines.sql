-- One row per problem of a rejected line. The lines of a replaced or retracted file are left out.

{{ config(materialized='view') }}

with problems as (
    select records.part_id, records.line_number, unnest(contents.problems) as problem
    from {{ ref('int_records') }} as records
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    where not records.is_accepted
)

select
    files.feed,
    files.source_file,
    problems.line_number,
    problems.problem.reason,
    problems.problem.field,
    problems.problem.message,
    case when problems.problem.reason = 'line_too_long' then left(lines.line, 1000) else lines.line end as line,
    parts.archive_member,
    files.file_id
from problems
inner join {{ ref('stg_parts') }} as parts on problems.part_id = parts.part_id
inner join {{ ref('int_files') }} as files on parts.file_id = files.file_id
inner join {{ source('raw', 'lines') }} as lines
    on problems.part_id = lines.part_id and problems.line_number = lines.line_number
where files.is_standing
