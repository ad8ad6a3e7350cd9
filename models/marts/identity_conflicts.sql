-- One row per id and other profile that it was delivered with, such as an email that two customers share.

select distinct
    ids.id_type,
    ids.id_value,
    cast(ids.profile_key as string) as profile_id,
    cast(users.profile_key as string) as other_profile_id
from {{ ref('int_id_sightings') }} as sightings
inner join {{ ref('int_ids') }} as ids on sightings.id_key = ids.id_key
inner join {{ ref('int_ids') }} as users on sightings.user_key = users.id_key
where sightings.creates_profiles and sightings.id_position > 1 and ids.profile_key <> users.profile_key
