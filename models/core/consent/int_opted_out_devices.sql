-- One row per device that denies a purpose which some feed requires.

select distinct device_id
from {{ ref('consent_answers') }}
where
    device_id is not null
    and not is_granted
    and purpose in (select feeds.required_purpose from {{ ref('stg_feeds') }} as feeds)
