-- One row per distinct pair of a first-party id and a device.

select
    id_type,
    id_value,
    device_id,
    min(seen_at) as first_seen_at,
    max(seen_at) as last_seen_at
from {{ ref('int_device_matches') }}
group by id_type, id_value, device_id
