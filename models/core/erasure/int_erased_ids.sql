-- One row per id of an erased person: those on record, and those that lines have tied to them since.
-- Of the links that the matching rule makes, it follows those that leave no doubt.

with recursive recorded as (
    select key_hash, min(text_hash) as text_hash, bool_or(has_owner) as has_owner
    from {{ source('raw', 'erased_ids') }}
    group by key_hash
),

sightings as (
    select * from {{ ref('int_id_hashes') }}
    where adds_ids and is_standing
),

lower_ids as (
    select key_hash, min(record_id) as first_record_id, list(distinct user_hash) as better_hashes
    from sightings
    where id_position > 1
    group by key_hash
),

best_ids as (
    select key_hash, min(record_id) as first_record_id
    from sightings
    where id_position = 1
    group by key_hash
),

links_to_better_ids as (
    select lower_ids.*, links.linked_hash
    from {{ ref('int_erased_links') }} as links
    inner join lower_ids on links.key_hash = lower_ids.key_hash
    where list_contains(lower_ids.better_hashes, links.linked_hash)
),

ties as (
    -- A lower id is the person's if it has stood beside nobody else's.
    select linked_hash as erased_hash, key_hash as tied_hash
    from links_to_better_ids
    where len(better_hashes) = 1

    union all

    -- So is the better id that an erased one is linked to. If that was known before, though, one line is too little
    -- to erase all that is known under it.
    select links.key_hash as erased_hash, links.linked_hash as tied_hash
    from links_to_better_ids as links
    inner join best_ids on links.linked_hash = best_ids.key_hash and links.first_record_id <= best_ids.first_record_id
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
