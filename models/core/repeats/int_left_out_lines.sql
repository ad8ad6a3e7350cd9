-- One row per needed, accepted, imported line that is unmatched, or else lacks consent.

{{ config(materialized='view') }}

with unknown_ids as (
    select record_id from {{ ref('int_looked_up_records') }}
    where profile_key is null
)

select records.record_id, records.part_id, records.text_id, without_consent.record_id is null as is_unmatched
from {{ ref('int_needed_records') }} as records
inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
left join unknown_ids on records.record_id = unknown_ids.record_id
left join {{ ref('required_consent') }} as without_consent on records.record_id = without_consent.record_id
where
    without_consent.record_id is not null
    or (
        records.is_accepted and not parts.is_held
        and (records.user_key is null or unknown_ids.record_id is not null)
        -- A device match is kept whether or not its id is known, and a deleted order needs none.
        and parts.kind <> 'user_matches' and not (parts.kind = 'orders' and records.is_deleted)
    )
