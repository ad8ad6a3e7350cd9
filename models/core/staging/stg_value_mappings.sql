-- One row per feed, mapping that its rules name, and value that this replaces.

with mappings as (
    select mapping, from_value, to_value, coalesce(lower(from_type), 'string') as from_type
    from {{ ref('value_mappings') }}
)

select distinct
    rules.feed,
    mappings.mapping,
    mappings.from_type,
    mappings.to_value,
    {{ mapping_key('mappings.from_value', 'mappings.from_type') }} as from_value
from mappings
inner join {{ ref('field_rules') }} as rules on mappings.mapping = rules.mapping
