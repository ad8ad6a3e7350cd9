-- One row per line that has an erased id among its ids, with whether it is the erased person's or another's.

with links as (
    select key_hash, linked_hash from {{ ref('int_erased_links') }}
    union
    select linked_hash, key_hash from {{ ref('int_erased_links') }}
),

lines as (
    select
        ids.record_id,
        min(ids.id_position) as erased_position,
        list(erased.text_hash) as text_hashes,
        -- Matching joins the line's best id to this one, or might once the line is accepted and stands.
        bool_or(links.key_hash is not null or ids.merges_shared_ids or not erased.is_owned) as joins_new_ids
    from {{ ref('int_id_hashes') }} as ids
    inner join {{ ref('int_erased_ids') }} as erased on ids.key_hash = erased.key_hash
    left join links on ids.key_hash = links.key_hash and ids.user_hash = links.linked_hash
    group by ids.record_id
),

known_ids as (
    select ids.key_hash
    from {{ ref('int_id_hashes') }} as ids
    left join lines on ids.record_id = lines.record_id
    where ids.may_add_ids and (lines.record_id is null or (lines.erased_position > 1 and not lines.joins_new_ids))
),

-- A line is another's if a better id in it is that of a known person.
lines_of_others as (
    select ids.record_id
    from {{ ref('int_id_hashes') }} as ids
    inner join lines on ids.record_id = lines.record_id and ids.id_position < lines.erased_position
    semi join known_ids on ids.key_hash = known_ids.key_hash
)

select record_id, text_hashes, record_id not in (select others.record_id from lines_of_others as others) as is_own
from lines
