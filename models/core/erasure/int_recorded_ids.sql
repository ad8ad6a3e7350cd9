-- One row per entry of raw.erased_ids that counts, and per id that is erased under a former spelling.
-- An entry that a line tied to another counts while that does, until the line's file is retracted or reloaded.

{% call with_reached(
    starts='select 0, key_hash from standing where tied_to_hash is null',
    edges='select tied_to_hash, key_hash from standing'
) %}
reloads as (
    select file_id, max(run_id) as run_id
    from {{ source('raw', 'decisions') }}
    where action = 'reload' and error is null
    group by file_id
),

standing as (
    select entries.*
    from {{ source('raw', 'erased_ids') }} as entries
    anti join reloads on entries.file_id = reloads.file_id and entries.run_id < reloads.run_id
    anti join {{ ref('stg_decisions') }} as decisions
        on entries.file_id = decisions.file_id and decisions.action = 'retract'
)
{% endcall %},

counting as (
    select * from standing
    where coalesce(tied_to_hash, key_hash) in (select reached.node from reached)
),

spellings as (
    select key_hash, text_hash, explode(former_hashes) as former_hash
    from {{ ref('int_id_hashes') }}
),

entries as (
    select run_id, key_hash, text_hash, has_owner, id_type, person_hash, tied_to_hash, file_id, false as is_new
    from counting

    union all

    select
        counting.run_id, spellings.key_hash, spellings.text_hash, counting.has_owner, counting.id_type,
        counting.person_hash, counting.key_hash as tied_to_hash, null as file_id, true as is_new
    from spellings
    inner join counting on spellings.former_hash = counting.key_hash
)

select
    key_hash, text_hash, has_owner, id_type, person_hash, tied_to_hash, file_id,
    min(run_id) as run_id,
    bool_and(is_new) as is_new
from entries
group by key_hash, text_hash, has_owner, id_type, person_hash, tied_to_hash, file_id
