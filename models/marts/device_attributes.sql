-- One row per device, profile, attribute and value.

{{ config(materialized='view') }}

-- A device that people share follows its latest match. An advertising id is the same in any letter case.
with matches as (
    select *, {{ device_key('device_id') }} as device_key from {{ ref('int_device_matches') }}
),

latest_matches as (
    select device_key, device_id, record_id
    from matches
    qualify row_number() over (partition by device_key order by seen_at desc, apply_order desc) = 1
),

all_devices as (
    select
        latest_matches.device_key, latest_matches.device_id, cast(looked_up.profile_key as string) as profile_id,
        2 as preference
    from latest_matches
    inner join {{ ref('int_looked_up_records') }} as looked_up on latest_matches.record_id = looked_up.record_id

    union all

    select {{ device_key('ids.id_value') }} as device_key, ids.id_value as device_id, ids.profile_id, 1 as preference
    from {{ ref('profile_identifiers') }} as ids
    inner join {{ ref('stg_id_types') }} as id_types on ids.id_type = id_types.id_type
    where id_types.is_device
),

devices as (
    select device_key, profile_id, min_by(device_id, (preference, device_id)) as device_id
    from all_devices
    where
        {{ may_have_rows(ref('stg_feeds'), "kind = 'user_matches'") }}
        or {{ may_have_rows(ref('stg_feed_ids'), 'is_device') }}
    group by device_key, profile_id
)

select
    devices.device_id,
    devices.profile_id,
    attributes.attribute,
    attributes.value
from devices
anti join {{ ref('int_opted_out_devices') }} as opted_out
    on devices.device_key = {{ device_key('opted_out.device_id') }}
inner join {{ ref('profile_attributes') }} as attributes on devices.profile_id = attributes.profile_id
