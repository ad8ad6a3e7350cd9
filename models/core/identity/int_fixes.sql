-- One row per row of seeds/identity_fixes.csv, with the keys of its cleaned ids. One of which nothing is left has none.

with cleaned as (
    select id_type, value, {{ id_key('ids') }} as id_key
    from {{ ref('clean_ids') }} as ids
    where origin = 'fix' and id_value <> ''
)

select fixes.*, one.id_key, other.id_key as other_id_key
from {{ ref('stg_identity_fixes') }} as fixes
left join cleaned as one on fixes.id_type = one.id_type and fixes.id_value = one.value
left join cleaned as other on fixes.other_id_type = other.id_type and fixes.other_id_value = other.value
