-- One row per device, profile, attribute and value.

{{ config(materialized='view') }}

-- A device that people share follows its latest match.
with latest_matches as (
    select device_id, record_id
    from {{ ref('int_device_matches') }}
    qualify row_number() over (partition by device_id order by seen_at desc, apply_order desc) = 1
),

devices as (
    select latest_matches.device_id, cast(looked_up.profile_key as string) as profile_id
    from latest_matches
    inner join {{ ref('int_looked_up_records') }} as looked_up on latest_matches.record_id = looked_up.record_id

    union

    select ids.id_value as device_id, ids.profile_id
    from {{ ref('profile_identifiers') }} as ids
    inner join {{ ref('stg_id_types') }} as id_types on ids.id_type = id_types.id_type
    where id_types.is_device
)

select
    devices.device_id,
    devices.profile_id,
    attributes.attribute,
    attributes.value
from devices
anti join {{ ref('int_opted_out_devices') }} as opted_out on devices.device_id = opted_out.device_id
inner join {{ ref('profile_attributes') }} as attributes on devices.profile_id = attributes.profile_id
