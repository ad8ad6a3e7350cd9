-- One row per standing snapshot, with its number of users.
-- A user whose line is rejected is still named by the snapshot, and keeps what they had.

{{ config(
    materialized='stored',
    meta={'work': 'deliveries'},
    pre_hook="{{ forget_other_deliveries('delivery_key', ref('int_delivery_keys')) }}"
) }}

with parts as (
    select parts.* from {{ ref('int_delivery_keys') }} as parts
    {{ unless_stored('parts', 'delivery_key') }}
)

select
    parts.delivery_key,
    {{ work_key('deliveries') }} as work_key,
    count(distinct records.user_key) filter (where not records.is_filtered) as user_count
from {{ ref('int_records') }} as records
-- This lets Spark pass over the other deliveries.
semi join parts as wanted on records.part_id = wanted.part_id
inner join parts on records.part_id = parts.part_id
where parts.mode = 'snapshot'
group by parts.delivery_key
