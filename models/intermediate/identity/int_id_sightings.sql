-- One row per id of a person in an accepted, imported line, whether or not the line is still in force.

{{ config(materialized='view') }}

with sightings as (
    select
        * {{ exclude('ids') }},
        {{ unnest_numbered('ids', 'id', 'id_position') }}
    from {{ ref('int_imported_records') }}
    where is_accepted and kind not in ('products', 'groups')
)

select
    record_id,
    part_id,
    content_key,
    kind,
    creates_profiles,
    merges_shared_ids,
    apply_order,
    landing_order,
    user_key,
    id_position, -- 1 for the line's best id, whose key is user_key
    id.id_type,
    id.id_value,
    case when id_position = 1 then user_key else {{ id_key('id') }} end as id_key
from sightings
