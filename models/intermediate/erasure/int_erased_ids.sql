-- One row per id of an erased person: those on record, and those that lines have tied to them since.
-- These are the matching rules of int_id_links, held to the cases that leave no doubt.

with recursive recorded as (
    select key_hash, min(text_hash) as text_hash, bool_or(has_owner) as has_owner
    from {{ source('raw', 'erased_ids') }}
    group by key_hash
),

lower_ids as (
    select
        key_hash,
        min_by(user_hash, (apply_order, record_id)) as owner_hash,
        min(record_id) as first_record_id,
        count(distinct user_hash) > 1 as is_shared
    from {{ ref('int_id_hashes') }}
    where adds_ids and is_standing and id_position > 1
    group by key_hash
),

best_ids as (
    select key_hash, min(record_id) as first_record_id
    from {{ ref('int_id_hashes') }}
    where adds_ids and is_standing and id_position = 1
    group by key_hash
),

ties as (
    -- A lower id is the person's if it has stood beside nobody else's.
    select owner_hash as erased_hash, key_hash as tied_hash
    from lower_ids
    where not is_shared

    union all

    -- An id that had no owner gets one with the first line in which it stands beside a better id.
    -- If that id was known before, one line is too little to erase all that is known under it.
    select lower_ids.key_hash as erased_hash, lower_ids.owner_hash as tied_hash
    from lower_ids
    inner join best_ids
        on lower_ids.owner_hash = best_ids.key_hash and lower_ids.first_record_id <= best_ids.first_record_id
    anti join recorded on lower_ids.key_hash = recorded.key_hash and recorded.has_owner
),

erased (key_hash) as (
    select key_hash from recorded
    union
    select ties.tied_hash
    from erased
    inner join ties on erased.key_hash = ties.erased_hash
),

texts as (
    select key_hash, min(text_hash) as text_hash
    from {{ ref('int_id_hashes') }}
    where adds_ids and key_hash in (select erased.key_hash from erased)
    group by key_hash
)

select
    erased.key_hash,
    coalesce(recorded.text_hash, texts.text_hash) as text_hash,
    (recorded.has_owner is true or lower_ids.key_hash is not null) as is_owned,
    coalesce(is_owned <> recorded.has_owner, true) as is_new
from erased
left join recorded on erased.key_hash = recorded.key_hash
left join texts on erased.key_hash = texts.key_hash
left join lower_ids on erased.key_hash = lower_ids.key_hash
