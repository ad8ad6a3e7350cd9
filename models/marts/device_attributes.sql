-- One row per device, profile, attribute and value.

{{ config(materialized='view') }}

-- A device that people share follows its latest match.
with latest_matches as (
    select device_id, record_id
    from {{ ref('int_device_matches') }}
    qualify row_number() over (partition by device_id order by seen_at desc, apply_order desc) = 1
),

device_types as (
    select id_type from {{ ref('stg_feed_ids') }}
    where is_device
),

opted_out as (
    select device_id from {{ ref('int_consent_answers') }}
    where not is_granted and purpose in (select feeds.required_purpose from {{ ref('stg_feeds') }} as feeds)
),

devices as (
    select latest_matches.device_id, cast(looked_up.profile_key as string) as profile_id
    from latest_matches
    inner join {{ ref('int_looked_up_records') }} as looked_up on latest_matches.record_id = looked_up.record_id

    union

    select id_value as device_id, profile_id
    from {{ ref('profile_identifiers') }}
    where id_type in (select id_type from device_types)
)

select
    devices.device_id,
    devices.profile_id,
    attributes.attribute,
    attributes.value
from devices
anti join opted_out on devices.device_id = opted_out.device_id
inner join {{ ref('profile_attributes') }} as attributes on devices.profile_id = attributes.profile_id
