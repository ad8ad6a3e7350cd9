-- One row per purpose and profile or device: the answer that stands.

{{ config(materialized='table') }}

-- A line speaks for its profile once one of its ids is known, and for its devices in any case.
with answers as (
    select lines.*, case when lines.device_id is null then matched.profile_key end as profile_key
    from {{ ref('int_consent_lines') }} as lines
    inner join {{ ref('int_looked_up_records') }} as matched on lines.record_id = matched.record_id
    where lines.device_id is not null or matched.profile_key is not null
)

select
    profile_key,
    device_id,
    purpose,
    -- A tie of two written times denies. Any other tie goes to the later line.
    bool_and(is_yes) over (partition by profile_key, device_id, purpose, written_at)
    or (written_at is null and is_yes) as is_granted,
    coalesce(written_at, delivered_at) as changed_at,
    record_id
from answers
qualify row_number() over (
    partition by profile_key, device_id, purpose order by coalesce(written_at, delivered_at) desc, apply_order desc
) = 1
