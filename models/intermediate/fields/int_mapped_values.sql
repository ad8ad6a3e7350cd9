-- One row per value of a ruled field of a new line, split and then mapped as its rule says.

{{ config(materialized='view') }}

with pieces as (
    select
        * {{ exclude('value') }},
        case
            when split_on is null or value_type <> 'string' then {{ list_of('value') }}
            else {{ each('piece in ' ~ string_split('value', 'split_on'), trimmed('piece')) }}
        end as pieces
    from {{ ref('int_ruled_values') }}
),

-- Empty pieces are passed over, but a field with no other stays present.
filled_pieces as (
    select
        * {{ exclude('pieces') }},
        {{ or_one_null(each('piece in pieces', where='piece is not null')) }} as pieces
    from pieces
),

split_values as (
    select
        * {{ exclude('pieces') }},
        {{ unnest_numbered('pieces', 'value', 'piece_position') }},
        case when value_type in ('integer', 'float') then 'number' else value_type end as mapping_type
    from filled_pieces
)

select
    split_values.* {{ exclude('value, value_type, split_on, mapping, mapping_type') }},
    case when mappings.mapping is null then split_values.value else mappings.to_value end as value,
    case when mappings.mapping is null then split_values.value_type else 'string' end as value_type
from split_values
left join {{ ref('stg_value_mappings') }} as mappings
    on
        split_values.mapping = mappings.mapping
        and split_values.mapping_type = mappings.from_type
        and {{ mapping_key('split_values.value', 'split_values.mapping_type') }} = mappings.from_value
