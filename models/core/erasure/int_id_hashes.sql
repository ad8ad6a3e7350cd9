-- One row per id of a person in each line on which an erasure can depend, with its hashes.

with ids as {{ materialized() }} (
    select * from {{ ref('int_nearby_ids') }}
),

unlinks as (
    select id_key, other_id_key from {{ ref('int_fixes') }}
    where action = 'unlink'
    union
    select other_id_key, id_key from {{ ref('int_fixes') }}
    where action = 'unlink'
),

unlinked as (
    select distinct lower_ids.stored_key, lower_ids.id_position
    from unlinks
    inner join ids as lower_ids on unlinks.id_key = lower_ids.id_key
    inner join ids as better_ids
        on
            unlinks.other_id_key = better_ids.id_key
            and lower_ids.stored_key = better_ids.stored_key and lower_ids.id_position > better_ids.id_position
),

lines as (
    select stored_key, part_id, line_number from ids
    where text_id is null
    union
    select -lines.text_id as stored_key, lines.part_id, lines.line_number
    from {{ source('raw', 'shared_lines') }} as lines
    semi join ids on lines.text_id = ids.text_id
    where {{ may_have_rows(source('raw', 'erased_ids')) }}
)

select
    {{ line_order('lines.part_id', 'lines.line_number') }} as record_id,
    lines.part_id,
    ids.* {{ exclude('stored_key, record_id, text_id, part_id, line_number, may_add_ids, adds_ids') }},
    files.file_id,
    files.run_id,
    files.is_standing,
    {{ line_order('files.apply_position', 'lines.line_number') }} as apply_order,
    unlinked.stored_key is not null as is_unlinked,
    ids.may_add_ids and not is_unlinked as may_add_ids,
    ids.adds_ids and not is_unlinked as adds_ids,
    {{ erased_hash('ids.user_key') }} as user_hash,
    {{ erased_hash('ids.id_key') }} as key_hash,
    {{ erased_hash(lower('ids.id_value')) }} as text_hash,
    {{ each(
        'text in ' ~ list_of('ids.id_value', 'ids.delivered_value'), erased_hash(lower('text')), where='text is not null'
    ) }} as text_hashes
from ids
inner join lines on ids.stored_key = lines.stored_key
inner join {{ ref('stg_parts') }} as parts on lines.part_id = parts.part_id
inner join {{ ref('int_file_versions') }} as files on parts.file_id = files.file_id
left join unlinked on ids.stored_key = unlinked.stored_key and ids.id_position = unlinked.id_position
