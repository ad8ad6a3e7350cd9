-- One row per pair of ids that the rule id_links would link, had nobody been erased, with hashes for their keys.
-- It takes the lines of held deliveries too, because an approval must bring nobody back.

with standing as (
    select
        record_id, feed, kind, id_type, id_value, id_position, apply_order, merges_shared_ids,
        user_hash as user_key, key_hash as id_key, true as creates_profiles
    from {{ ref('int_id_hashes') }}
    where adds_ids and is_standing
),

recorded as (
    select key_hash, bool_or(has_owner) as has_owner
    from {{ source('raw', 'erased_ids') }}
    group by key_hash
),

-- The erased lines are blank, so one that comes before all others stands in for them.
sightings as (
    select * from standing

    union all

    select distinct
        0 as record_id, standing.feed, standing.kind, standing.id_type, standing.id_value,
        case when recorded.has_owner then 2 else 1 end as id_position, 0 as apply_order, false as merges_shared_ids,
        case when recorded.has_owner then {{ erased_hash('standing.id_key') }} else standing.id_key end as user_key,
        standing.id_key, true as creates_profiles
    from standing
    inner join recorded on standing.id_key = recorded.key_hash
),

known_ids as (
    select id_key, id_type, id_value, min(apply_order) as first_apply_order, max(apply_order) as last_apply_order
    from sightings
    group by id_key, id_type, id_value
)

{% if rows_of(ref('int_id_hashes'), 'select 1 from ' ~ ref('int_id_hashes') ~ ' limit 1') %}
    select id_key as key_hash, linked_key as linked_hash
    from {{ rule_over('id_links', int_id_sightings='sightings', int_known_ids='known_ids') }} as links
{% else %}
    -- What else the rule reads may not be built yet.
    select id_key as key_hash, id_key as linked_hash from known_ids
{% endif %}
