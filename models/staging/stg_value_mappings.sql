-- One row per mapping and value that it replaces.

with mappings as (
    select
        from_value,
        {{ trimmed('mapping') }} as mapping,
        coalesce(lower({{ trimmed('from_type') }}), 'string') as from_type,
        {{ trimmed('to_value') }} as to_value
    from {{ ref('value_mappings') }}
)

select distinct
    mapping,
    from_type,
    to_value,
    {{ mapping_key('from_value', 'from_type') }} as from_value
from mappings
