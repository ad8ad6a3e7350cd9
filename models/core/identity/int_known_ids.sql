-- One row per id that a feed which creates profiles has delivered.

select
    id_key,
    id_type,
    id_value,
    min(apply_order) as first_apply_order,
    max(delivered_order) as last_apply_order,
    count(*) as line_count,
    bool_or(id_position = 1) as is_best,
    -- Lower for an id that landed earlier and, within one line, for a better one.
    min(cast(landing_order as decimal(38, 0)) * 1000000 + id_position) as seniority
from {{ ref('int_id_sightings') }}
where creates_profiles
group by id_key, id_type, id_value
