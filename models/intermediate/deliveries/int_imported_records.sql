-- One row per line of an imported delivery, accepted or rejected, with its place among the lines of all feeds.

{{ config(materialized='view') }}

select
    records.*,
    parts.feed,
    parts.kind,
    parts.mode,
    parts.creates_profiles,
    parts.merges_shared_ids,
    parts.deliveries_ago,
    {{ line_order('parts.apply_position', 'records.line_number') }} as apply_order,
    {{ line_order('parts.landing_position', 'records.line_number') }} as landing_order
from {{ ref('int_records') }} as records
inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
where not records.is_filtered
