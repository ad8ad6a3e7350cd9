-- One row per line with ids of a feed that creates no profiles, with the profile of its best known id.
-- The profile is null while none of its ids is known.

select
    sightings.record_id,
    sightings.part_id,
    min_by(coalesce(stitched.profile_key, known.id_key), sightings.id_position)
    filter (where known.id_key is not null) as profile_key
from {{ ref('int_id_sightings') }} as sightings
left join {{ ref('int_known_ids') }} as known on sightings.id_key = known.id_key
left join {{ ref('int_stitched_ids') }} as stitched on sightings.id_key = stitched.id_key
where not sightings.creates_profiles
group by sightings.record_id, sightings.part_id
