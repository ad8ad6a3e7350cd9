-- One row per known id, with its profile.

{{ config(materialized='view') }}

select
    known_ids.id_key,
    known_ids.id_type,
    known_ids.id_value,
    known_ids.last_apply_order,
    coalesce(stitched_ids.profile_key, known_ids.id_key) as profile_key
from {{ ref('int_known_ids') }} as known_ids
left join {{ ref('int_stitched_ids') }} as stitched_ids on known_ids.id_key = stitched_ids.id_key
