-- One row per pair of ids that the rule id_links would link, had nobody been erased, as hashes.
-- It takes the lines of held deliveries too, because an approval must bring nobody back.
-- depends_on: {{ ref('int_fixes') }}

with standing as (
    select *, true as creates_profiles, record_id as landing_order, apply_order as delivered_order
    from {{ ref('int_id_hashes') }}
    where adds_ids and is_standing
),

recorded as (
    select key_hash, bool_or(has_owner) as has_owner
    from {{ ref('int_recorded_ids') }}
    group by key_hash
),

-- The erased lines are blank, so one that comes before all others stands in for them.
sightings as (
    select * from standing

    union all

    select
        standing.* replace (
            0 as apply_order,
            0 as landing_order,
            false as merges_shared_ids,
            if(recorded.has_owner, 2, 1) as id_position,
            if(recorded.has_owner, standing.key_hash, standing.id_key) as user_key
        )
    from standing
    inner join recorded on standing.key_hash = recorded.key_hash
    qualify row_number() over (partition by standing.id_key order by standing.apply_order) = 1
),

known_ids as {{ rule_over('int_known_ids', int_id_sightings='sightings') }}

{% if rows_of(ref('int_id_hashes'), 'select 1 from ' ~ ref('int_id_hashes') ~ ' limit 1') %}
    select {{ erased_hash('id_key') }} as key_hash, {{ erased_hash('linked_key') }} as linked_hash
    from {{ rule_over('id_links', int_id_sightings='sightings', int_known_ids='known_ids') }} as links
    where made_by <> 'claim'
{% else %}
    -- What else the rule reads may not be built yet.
    select id_key as key_hash, id_key as linked_hash from known_ids
{% endif %}
