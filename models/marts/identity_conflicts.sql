-- One row per id and other profile that it was delivered with, such as an email that two customers share.

select
    id_type,
    id_value,
    cast(profile_key as string) as profile_id,
    cast(line_profile_key as string) as other_profile_id
from {{ ref('int_shared_ids') }}
where line_profile_key <> profile_key
