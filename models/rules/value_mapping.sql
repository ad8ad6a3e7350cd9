-- One row per value of a ruled field of a new line: what seeds/value_mappings.csv makes of it.
-- `compared_value` is the text as it is, or a JSON number or boolean in one spelling.

select
    pieces.*,
    case when mappings.mapping is null then pieces.delivered_value else mappings.to_value end as value,
    case when mappings.mapping is null then pieces.delivered_type else 'string' end as value_type
from {{ ref('int_split_values') }} as pieces
left join {{ ref('stg_value_mappings') }} as mappings
    on
        pieces.feed = mappings.feed
        and pieces.mapping = mappings.mapping
        and pieces.compared_type = mappings.from_type
        and pieces.compared_value = mappings.from_value
