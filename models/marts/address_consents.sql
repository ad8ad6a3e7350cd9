-- One row per email address or phone number of a listed profile, and purpose that the profile has answered.
-- It is granted only if both the profile and the lines that speak for this address grant.

select
    cast(ids.profile_key as string) as profile_id,
    ids.id_type,
    ids.id_value,
    purposes.purpose_name as purpose,
    of_profile.is_granted and of_address.is_granted is true as is_granted
from {{ ref('int_ids') }} as ids
inner join {{ ref('stg_id_types') }} as id_types on ids.id_type = id_types.id_type
semi join {{ ref('int_records_in_force') }} as records on ids.profile_key = records.profile_key
inner join {{ ref('consent_answers') }} as of_profile on ids.profile_key = of_profile.profile_key
inner join {{ ref('int_purposes') }} as purposes on of_profile.purpose = purposes.purpose
left join {{ ref('consent_answers') }} as of_address
    on ids.id_key = of_address.address_key and of_profile.purpose = of_address.purpose
where id_types.cleaned_as is not null
