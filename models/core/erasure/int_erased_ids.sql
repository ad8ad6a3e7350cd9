-- One row per id of an erased person: those on record, and those that lines have tied to them since.
-- Of the links and joins that matching makes, it follows those that leave no doubt.

{% call with_reached(
    starts='select person_hash, key_hash from recorded', edges='select erased_hash, tied_hash from ties'
) %}
recorded as (
    select
        key_hash,
        {{ first_person_hash() }} as person_hash,
        max(id_type) as id_type,
        array_agg(text_hash) as text_hashes,
        bool_or(has_owner) as has_owner,
        bool_or(id_type is null) as is_shared,
        bool_and(is_new) as is_new
    from {{ ref('int_recorded_ids') }}
    group by key_hash
),

sightings as (
    select * from {{ ref('int_id_hashes') }}
    where adds_ids and is_standing
),

first_runs as (
    select key_hash, min(run_id) as run_id
    from sightings
    group by key_hash
),

-- Each lower id with each best id beside it. If an earlier run knew that, one line is too little to erase all that
-- is known under it.
pairs as (
    select
        sightings.key_hash,
        sightings.user_hash as linked_hash,
        min(sightings.run_id) as run_id,
        min(sightings.run_id) <= min(first_runs.run_id) as is_newcomer
    from sightings
    inner join first_runs on sightings.user_hash = first_runs.key_hash
    where sightings.id_position > 1
    group by sightings.key_hash, sightings.user_hash
),

matched as (
    select pairs.*, links.key_hash is not null as is_linked, joins.key_hash is not null as is_joined
    from pairs
    left join {{ ref('int_erased_links') }} as links
        on pairs.key_hash = links.key_hash and pairs.linked_hash = links.linked_hash
    left join {{ ref('int_erased_joins') }} as joins
        on pairs.key_hash = joins.key_hash and pairs.linked_hash = joins.linked_hash
),

lower_ids as (
    select
        key_hash,
        min(run_id) as run_id,
        count(*) filter (where not (is_joined and is_newcomer)) as doubt_count,
        count(*) as pair_count
    from matched
    group by key_hash
),

ties as (
    -- A lower id is the person's if it has stood beside nobody else's, or since then only beside newcomers that join.
    select matched.linked_hash as erased_hash, matched.key_hash as tied_hash
    from matched
    inner join lower_ids on matched.key_hash = lower_ids.key_hash
    where
        (matched.is_linked and lower_ids.pair_count = 1)
        or (
            matched.is_joined and matched.run_id = lower_ids.run_id
            and lower_ids.doubt_count = if(matched.is_newcomer, 0, 1)
        )

    union all

    -- So is a newcomer that an erased id is linked to, or joins.
    select key_hash as erased_hash, linked_hash as tied_hash
    from matched
    where is_newcomer and (is_linked or is_joined)
)
{% endcall %},

erased as (
    select node as key_hash, min(origin) as person_hash
    from reached
    group by node
),

seen as (
    select key_hash, min(id_type) as id_type, flatten(array_agg(distinct text_hashes)) as text_hashes
    from {{ ref('int_id_hashes') }}
    where key_hash in (select erased.key_hash from erased)
    group by key_hash
)

select
    erased.key_hash,
    if(recorded.key_hash is null, erased.person_hash, recorded.person_hash) as person_hash,
    coalesce(recorded.id_type, seen.id_type) as id_type,
    -- Of the id, and of each spelling in which it has been delivered.
    {{ list_distinct(list_concat('recorded.text_hashes', 'seen.text_hashes')) }} as text_hashes,
    recorded.is_shared is true as is_shared,
    (recorded.has_owner is true or lower_ids.key_hash is not null) as is_owned,
    coalesce(recorded.is_new or is_owned <> recorded.has_owner, true) as is_new
from erased
left join recorded on erased.key_hash = recorded.key_hash
left join seen on erased.key_hash = seen.key_hash
left join lower_ids on erased.key_hash = lower_ids.key_hash
