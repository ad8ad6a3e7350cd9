-- One row per id of a person in an accepted, imported, needed line, whether or not the line is still in force.
-- A rejected consent line is here too if it still denies.

{{ config(materialized='view') }}

with sightings as (
    select
        records.record_id,
        records.text_id,
        records.part_id,
        records.content_key,
        records.user_key,
        records.is_accepted,
        records.ids,
        parts.feed,
        parts.kind,
        parts.creates_profiles,
        parts.merges_shared_ids,
        {{ line_order('parts.apply_position', 'records.line_number') }} as apply_order,
        {{ line_order('parts.landing_position', 'records.line_number') }} as landing_order,
        -- The position is 1 for the line's best id, whose key is user_key.
        {{ unnest_numbered('records.ids', 'id', 'id_position') }}
    from {{ ref('int_needed_records') }} as records
    inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
    where
        (records.is_accepted or (records.has_rescued_fields and parts.kind = 'consent'))
        and parts.kind not in ('products', 'groups')
),

keyed as (
    select
        * {{ exclude('id') }},
        id.id_type,
        id.id_value,
        case when id_position = 1 then user_key else {{ id_key('id') }} end as id_key
    from sightings
)

-- An id in an old export is not the one last delivered.
select keyed.*, case when stale.record_id is null then keyed.apply_order else 0 end as delivered_order
from keyed
left join {{ ref('stale_lines') }} as stale on keyed.record_id = stale.record_id
anti join {{ ref('int_unlinked_ids') }} as unlinked
    on {{ stored_record_key('keyed') }} = {{ stored_record_key('unlinked') }} and keyed.id_key = unlinked.id_key
