-- One row per id and best id beside it that matching across systems would join to an erased person, had they stayed.
-- An entry without a type says that another person has had the id too, so that it joins nobody.

{% call with_reached(
    starts='select person_hash, key_hash from recorded where person_hash is not null', edges='select * from edges'
) %}
sightings as (
    select * from {{ ref('int_id_hashes') }}
    where adds_ids and is_standing
),

recorded as (
    select
        key_hash,
        {{ first_person_hash() }} as person_hash,
        max(id_type) as id_type,
        bool_or(id_type is null) as is_shared
    from {{ ref('int_recorded_ids') }}
    group by key_hash
),

links as (
    select key_hash, linked_hash from {{ ref('int_erased_links') }}
    union
    select linked_hash, key_hash from {{ ref('int_erased_links') }}
),

typed_ids as (
    select key_hash, id_type from sightings
    union
    select key_hash, id_type from recorded
),

-- Those of which a person has only one.
single_ids as (
    select key_hash, id_type from typed_ids
    where id_type in (
        select id_types.id_type from {{ ref('stg_id_types') }} as id_types
        where not id_types.allows_several
    )
),

pairs as (
    select key_hash, user_hash as linked_hash
    from sightings
    where
        joins_profiles and id_position > 1
        and key_hash not in (
            select recorded.key_hash from recorded
            where recorded.is_shared or recorded.person_hash is null
        )
    group by key_hash, user_hash
),

-- What an id would join: erased people, and the other best ids beside it.
sides as (
    select pairs.key_hash, coalesce(recorded.person_hash, pairs.linked_hash) as side_hash
    from pairs
    left join recorded on pairs.linked_hash = recorded.key_hash
    union
    select key_hash, person_hash as side_hash from recorded
),

ids_of_sides as (
    select person_hash as side_hash, key_hash from recorded
    union
    select key_hash as side_hash, key_hash from single_ids
    union
    select linked_hash as side_hash, key_hash from links
),

contested_ids as (
    select sides.key_hash
    from sides
    inner join ids_of_sides on sides.side_hash = ids_of_sides.side_hash
    inner join single_ids on ids_of_sides.key_hash = single_ids.key_hash
    group by sides.key_hash, single_ids.id_type
    having min(sides.side_hash) <> max(sides.side_hash) and min(single_ids.key_hash) <> max(single_ids.key_hash)
),

joins as (
    select * from pairs
    anti join contested_ids on pairs.key_hash = contested_ids.key_hash
),

edges as (
    select key_hash, linked_hash from links
    union all
    select key_hash, linked_hash from joins
    union all
    select linked_hash, key_hash from joins
)
{% endcall %},

chains as (
    select origin as person_hash, node as key_hash from reached
),

-- If a chain would give the person a second id of such a type, none of its joins is made.
broken_chains as (
    select chains.person_hash
    from chains
    inner join single_ids on chains.key_hash = single_ids.key_hash
    left join recorded on chains.key_hash = recorded.key_hash
    group by chains.person_hash, single_ids.id_type
    having count(*) > 1 and bool_or(recorded.key_hash is null)
)

select * from joins
where key_hash in (
    select chains.key_hash from chains
    anti join broken_chains on chains.person_hash = broken_chains.person_hash
)
