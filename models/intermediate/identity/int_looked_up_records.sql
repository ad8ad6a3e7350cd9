-- One row per accepted line of a feed that creates no profiles, with the profile of its best known id.
-- The profile is null while none of its ids is known.

select
    sightings.record_id,
    sightings.part_id,
    min_by(ids.profile_key, sightings.id_position) filter (where ids.profile_key is not null) as profile_key
from {{ ref('int_id_sightings') }} as sightings
left join {{ ref('int_ids') }} as ids on sightings.id_key = ids.id_key
where not sightings.creates_profiles
group by sightings.record_id, sightings.part_id
