-- One row per profile id that may have gone in a merge, with today's. A profile id is the key of an id.

select cast(former.former_key as string) as former_profile_id, cast(former.profile_key as string) as profile_id
from {{ ref('int_former_keys') }} as former
semi join {{ ref('int_records_in_force') }} as records on former.profile_key = records.profile_key
