-- One row per id of a listed profile. A profile is listed while at least one of its records is in force.

select
    cast(ids.profile_key as string) as profile_id,
    ids.id_type,
    ids.id_value
from {{ ref('int_ids') }} as ids
semi join {{ ref('int_records_in_force') }} as records on ids.profile_key = records.profile_key
