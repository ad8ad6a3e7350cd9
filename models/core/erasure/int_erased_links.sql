-- One row per pair of ids that the rule id_links would link, had nobody been erased, as hashes.
-- It takes the lines of held deliveries too, because an approval must bring nobody back.
-- depends_on: {{ ref('int_fixes') }}

{% set placing = 'apply_order, landing_order, merges_shared_ids, id_position, user_key' %}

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

firsts as (
    select * from standing
    qualify row_number() over (partition by id_key order by apply_order) = 1
),

-- The erased lines are blank, so one that comes before all others stands in for them.
sightings as (
    select * {{ exclude(placing) }}, {{ placing }} from standing

    union all

    select
        firsts.* {{ exclude(placing) }},
        0 as apply_order,
        0 as landing_order,
        false as merges_shared_ids,
        if(recorded.has_owner, 2, 1) as id_position,
        if(recorded.has_owner, firsts.key_hash, firsts.id_key) as user_key
    from firsts
    inner join recorded on firsts.key_hash = recorded.key_hash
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
