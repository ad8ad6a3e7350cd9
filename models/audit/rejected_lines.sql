-- One row per problem of a rejected line. The lines of a replaced or retracted file are left out.

{{ config(materialized='view') }}

with problems as (
    select
        records.part_id, records.line_number, records.text_id, records.is_masked, explode(contents.problems) as problem
    from {{ ref('int_records') }} as records
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    where not records.is_accepted and not records.is_filtered
),

lines as (
    select problems.*, texts.line
    from problems
    inner join {{ source('raw', 'texts') }} as texts on problems.text_id = texts.text_id

    union all

    select problems.*, lines.line
    from problems
    inner join {{ source('raw', 'own_lines') }} as lines
        on problems.part_id = lines.part_id and problems.line_number = lines.line_number
    where problems.text_id is null
),

-- A linked file goes by its own name, and by the id of the first main file that it serves. Another sheet of the main
-- file goes by its link's name.
parts as (
    select parts.part_id, files.source_file, files.file_id, null as sheet
    from {{ ref('stg_parts') }} as parts
    inner join {{ ref('int_files') }} as files on parts.file_id = files.file_id
    where files.is_standing

    union all

    select
        linked.part_id,
        min_by(linked.source_file, linked.file_id) as source_file,
        min(linked.file_id) as file_id,
        min(linked.link) filter (where linked.source_file = files.source_file) as sheet
    from {{ ref('stg_linked_parts') }} as linked
    inner join {{ ref('int_files') }} as files on linked.file_id = files.file_id
    where files.is_standing and not linked.is_main_file
    group by linked.part_id
),

texts as (
    select *, {{ quick_hash('feed', 'header') }} as header_key from {{ ref('stg_parts') }}
)

select
    texts.feed,
    parts.source_file,
    lines.line_number,
    lines.problem.reason,
    lines.problem.field,
    lines.problem.message,
    case
        -- Under `pii: reject`, a line that is rejected for another reason may hold personal data too.
        when
            lines.is_masked
            and (
                lines.problem.reason = 'pii'
                or {{ holds_email('lines.line') }}
                or {{ regex_finds('lines.line', person_name_pattern()) }}
                or {{ regex_finds('cast(texts.header as string)', person_name_pattern()) }}
            )
            then '(masked)'
        when lines.problem.reason = 'line_too_long' then left(lines.line, 1000)
        else lines.line
    end as line,
    coalesce(texts.archive_member, parts.sheet) as archive_member,
    parts.file_id,
    coalesce(delivered.column_name, lines.problem.field) as delivered_field
from lines
inner join parts on lines.part_id = parts.part_id
inner join texts on lines.part_id = texts.part_id
left join {{ ref('int_delivered_columns') }} as delivered
    on texts.header_key = delivered.header_key and delivered.field = case
        when lines.problem.field is not null then {{ lower('lines.problem.field') }}
        when lines.problem.reason = 'missing_id' then ''
        -- The message begins with "The" and the type of the best id that was ignored.
        when lines.problem.reason = 'invalid_id' then ' ' || split_part(lines.problem.message, ' ', 2)
    end
