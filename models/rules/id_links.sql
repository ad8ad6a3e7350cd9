-- One row per pair of ids that belong to the same person. Ids that are linked, through others too, make one cluster.
-- An erasure follows these links to the ids that later lines tie to an erased person.

{{ config(materialized='table') }}

with lower_ids as (
    select * from {{ ref('int_id_sightings') }}
    where creates_profiles and id_position > 1
),

-- A lower id belongs to the best id of the first line in which it stood beside a better one.
-- It is linked only once, so two customer ids never merge through a shared email.
owned as (
    select
        id_key,
        min_by(user_key, apply_order) as linked_key,
        min_by(record_id, apply_order) as record_id,
        min_by(merges_shared_ids, apply_order) as merges_shared_ids
    from lower_ids
    group by id_key
),

-- Under `shared_ids: merge`, a best id that is new joins the line's best other id that is already known.
merged as (
    select
        lower_ids.user_key as id_key,
        min_by(lower_ids.id_key, lower_ids.id_position) as linked_key,
        min(lower_ids.record_id) as record_id
    from lower_ids
    inner join {{ ref('int_known_ids') }} as best_ids
        on lower_ids.user_key = best_ids.id_key and lower_ids.apply_order = best_ids.first_apply_order
    inner join {{ ref('int_known_ids') }} as other_ids
        on lower_ids.id_key = other_ids.id_key and lower_ids.apply_order > other_ids.first_apply_order
    where lower_ids.merges_shared_ids
    group by lower_ids.user_key
)

select
    owned.id_key, owned.linked_key, owned.record_id,
    case
        when merged.id_key is null then 'owner'
        when owned.merges_shared_ids then 'merge'
        -- It may be another customer's by now, so the rule id_joins decides.
        else 'claim'
    end as made_by
from owned
left join merged on owned.id_key = merged.id_key

union all

select id_key, linked_key, record_id, 'merge' as made_by from merged

union all

select distinct id_key, other_id_key as linked_key, null as record_id, 'fix' as made_by
from {{ ref('int_fixes') }}
where
    action = 'link'
    and id_key in (select known.id_key from {{ ref('int_known_ids') }} as known)
    and other_id_key in (select known.id_key from {{ ref('int_known_ids') }} as known)
