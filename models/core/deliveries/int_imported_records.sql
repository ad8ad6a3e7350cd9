-- One row per line of an imported delivery, accepted or rejected, with its place among the lines of all feeds.
-- Unless its feed is incremental, a line is left out if the deliveries before and after say the same of its user.

{{ config(materialized='view') }}

select
    records.record_id, records.part_id, records.line_number, records.is_accepted,
    records.user_key, records.content_key, records.meaning_key, records.needs_folding,
    records.is_deleted, records.updated_at, records.is_repeat,
    parts.feed, parts.kind, parts.mode, parts.creates_profiles, parts.deliveries_ago,
    {{ line_order('parts.apply_position', 'records.line_number') }} as apply_order
from {{ ref('int_needed_records') }} as records
inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
where not records.is_filtered
