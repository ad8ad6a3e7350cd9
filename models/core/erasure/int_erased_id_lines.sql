-- One row per line that has an erased id among its ids, with whether it is the erased person's or another's.

with links as (
    select key_hash, linked_hash from {{ ref('int_erased_links') }}
    union
    select linked_hash, key_hash from {{ ref('int_erased_links') }}
),

-- The types of which a person cannot have another id.
taken_types as (
    select erased.person_hash, erased.id_type
    from {{ ref('int_erased_ids') }} as erased
    inner join {{ ref('stg_id_types') }} as id_types on erased.id_type = id_types.id_type
    where not id_types.allows_several
    group by erased.person_hash, erased.id_type
),

lines as (
    select
        ids.record_id,
        min(ids.id_position) filter (where not ids.is_unlinked) as erased_position,
        min_by(ids.key_hash, ids.id_position) as key_hash,
        flatten(array_agg(ids.text_hashes)) as text_hashes,
        {{ list_distinct('array_agg(ids.delivered_value)') }} as delivered_values,
        -- Matching joins the line's best id to this one, or might once the line is accepted and stands.
        bool_or(
            links.key_hash is not null or ids.merges_shared_ids or not erased.is_owned
            or (
                ids.joins_profiles and not (ids.adds_ids and ids.is_standing)
                and not erased.is_shared and erased.person_hash is not null and taken_types.id_type is null
            )
        ) filter (where not ids.is_unlinked) as joins_new_ids
    from {{ ref('int_id_hashes') }} as ids
    inner join {{ ref('int_erased_ids') }} as erased on ids.key_hash = erased.key_hash
    left join links on ids.key_hash = links.key_hash and ids.user_hash = links.linked_hash
    left join taken_types on erased.person_hash = taken_types.person_hash and ids.user_type = taken_types.id_type
    group by ids.record_id
),

known_ids as (
    select ids.key_hash
    from {{ ref('int_id_hashes') }} as ids
    left join lines on ids.record_id = lines.record_id
    where
        ids.may_add_ids and (lines.erased_position is null or (lines.erased_position > 1 and not lines.joins_new_ids))
),

-- A line is another's if a better id in it is that of a known person.
lines_of_others as (
    select distinct ids.record_id
    from {{ ref('int_id_hashes') }} as ids
    inner join lines on ids.record_id = lines.record_id and ids.id_position < lines.erased_position
    semi join known_ids on ids.key_hash = known_ids.key_hash
)

select
    lines.record_id,
    lines.key_hash,
    lines.text_hashes,
    lines.delivered_values,
    lines.erased_position is not null and lines_of_others.record_id is null as is_own
from lines
left join lines_of_others on lines.record_id = lines_of_others.record_id
