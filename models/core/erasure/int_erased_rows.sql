-- One row per linked row that goes with an erased person, with the hashes of its keys if it may come again.

with personal_parts as (
    select distinct part_id, is_paired from {{ ref('stg_linked_parts') }}
    where is_personal and not is_main_file and exists (select 1 from {{ ref('int_erased_ids') }})
),

uses as (
    select record_id, explode(linked_ids) as row_id
    from {{ ref('int_stored_records') }}
    where exists (select 1 from personal_parts)
),

-- A row stays if another person's line uses it too.
used_rows as (
    select
        row_id,
        min(record_id) as used_by,
        bool_and(record_id in (select lines.record_id from {{ ref('int_erased_lines') }} as lines)) as is_own
    from uses
    semi join personal_parts on {{ part_of('uses.row_id') }} = personal_parts.part_id
    group by row_id
),

keyed_rows as (
    select
        row_keys.row_id,
        used_rows.used_by,
        used_rows.is_own,
        case
            when not personal_parts.is_paired
                then {{ erased_hash('row_keys.feed', 'row_keys.link', 'row_keys.link_key') }}
        end as key_hash,
        case
            when not personal_parts.is_paired and {{ has_old_erasures() }}
                then {{ each(
                    'spelling in ' ~ usual_spellings('row_keys.link_key'),
                    erased_hash('row_keys.feed', 'row_keys.link', 'spelling')
                ) }}
        end as former_hashes,
        ids.id_hash
    from {{ ref('int_link_keys') }} as row_keys
    inner join personal_parts on {{ part_of('row_keys.row_id') }} = personal_parts.part_id
    left join used_rows on row_keys.row_id = used_rows.row_id
    left join {{ ref('int_link_ids') }} as ids
        on row_keys.feed = ids.feed and row_keys.link = ids.link and row_keys.link_key = ids.link_key
    where row_keys.link_key is not null
),

erased as (
    select key_hash from {{ ref('int_erased_ids') }}
),

-- A row that no line uses is known by its key: the person's id, or the key of one of their rows.
own_keys as (
    select key_hash from keyed_rows
    where is_own
),

known_hashes as (
    select row_id, explode({{ list_concat('former_hashes', list_of('key_hash')) }}) as key_hash from keyed_rows
    where is_own is null
),

erased_rows as (
    select row_id, used_by, null as key_hash, null as id_hash from used_rows
    where is_own

    union all

    select row_id, used_by, key_hash, null as id_hash from keyed_rows
    where is_own

    union all

    select row_id, used_by, key_hash, id_hash from keyed_rows
    where is_own is null and id_hash in (select erased.key_hash from erased)

    union all

    select row_id, null as used_by, null as key_hash, null as id_hash from known_hashes
    where key_hash in (select erased.key_hash from erased) or key_hash in (select own_keys.key_hash from own_keys)
)

select
    row_id as record_id,
    min(used_by) as used_by,
    min(id_hash) as id_hash,
    {{ list_distinct('array_agg(key_hash)') }} as key_hashes
from erased_rows
group by row_id
