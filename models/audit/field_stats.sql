-- One row per file and field of its accepted lines, after the rules. Ids are listed under their type.

{{ config(materialized='view', meta={'on_spark': 'if_read'}) }}

with entries as (
    select
        parts.file_id,
        records.record_id,
        explode({{ list_concat(
            each('id in contents.ids', struct_of(name='trim(id.id_type)', value='id.id_value')),
            each('entry in contents.fields', struct_of(name='entry.name', value='entry.value'))
        ) }}) as entry
    from {{ ref('int_records') }} as records
    inner join {{ ref('stg_parts') }} as parts on records.part_id = parts.part_id
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    where records.is_accepted
)

select
    files.feed,
    files.source_file,
    min(entries.entry.name) as field,
    count(distinct entries.record_id) filter (where entries.entry.value is not null) as filled_count,
    count(distinct entries.entry.value) as distinct_count,
    min_by(distinct entries.entry.value, entries.entry.value, 3) as examples,
    files.file_id
from entries
inner join {{ ref('int_files') }} as files on entries.file_id = files.file_id
where files.is_standing
group by files.feed, files.source_file, files.file_id, {{ lower('entries.entry.name') }}
