-- One row per standing file of an incremental feed and hash of its content, numbered among the feed's equal ones.

{{ config(materialized='view') }}

with files as (
    select * from {{ ref('int_checked_files') }}
    where is_standing and lines_read > 0 and mode = 'incremental'
),

part_texts as (
    select part_id, file_id, lines_read, lines_hash || coalesce(array_join(header_fields, ','), '') as text
    from {{ ref('stg_parts') }}
),

paired_texts as (
    select
        linked.file_id,
        {{ string_agg("coalesce(part_texts.text, cast(linked.part_id as string))", "' '", order_by='part_texts.text') }}
            as text
    from {{ ref('stg_linked_parts') }} as linked
    inner join part_texts on linked.part_id = part_texts.part_id
    where linked.is_paired
    group by linked.file_id
),

-- Each member of an archive is compared by itself. The bytes tell where a file's lines have no hash.
texts as (
    select part_texts.file_id, part_texts.part_id, part_texts.text || coalesce(paired_texts.text, '') as text
    from part_texts
    left join paired_texts on part_texts.file_id = paired_texts.file_id
    where part_texts.lines_read > 0
    union all
    select file_id, 0 as part_id, 'bytes ' || content_hash as text from files
)

select
    files.feed, files.delivery_id, files.source_file, files.is_approved, texts.text,
    row_number() over (partition by files.feed, texts.text order by files.apply_position, texts.part_id) as copy_number
from texts
inner join files on texts.file_id = files.file_id
where texts.text is not null
