-- One row per value of a ruled field of a new line: what seeds/value_mappings.csv makes of it.
-- `compared_value` is the text as it is, or a JSON number or boolean in one spelling.

select
    pieces.*,
    case
        when mappings.mapping is not null then mappings.to_value
        when in_any_case.mapping is not null then in_any_case.to_value
        -- That is no answer, so the line is rejected and denies.
        when reversing.mapping is not null then pieces.delivered_value || ' (which the mapping lacks)'
        else pieces.delivered_value
    end as value,
    case
        when coalesce(mappings.mapping, in_any_case.mapping) is null then pieces.delivered_type
        else 'string'
    end as value_type
from {{ ref('int_split_values') }} as pieces
left join {{ ref('stg_value_mappings') }} as mappings
    on
        pieces.feed = mappings.feed
        and pieces.mapping = mappings.mapping
        and pieces.compared_type = mappings.from_type
        and pieces.compared_value = mappings.from_value
-- Only consent feeds have such rows. There, a TRUE that missed its mapping would be taken for a yes.
left join {{ ref('stg_value_mappings') }} as in_any_case
    on
        pieces.feed = in_any_case.feed
        and pieces.mapping = in_any_case.mapping
        and pieces.in_lower_case = in_any_case.from_value
        and in_any_case.from_type = 'any_case'
-- So would a 1 that a mapping of true and false does not turn round.
left join {{ ref('stg_value_mappings') }} as reversing
    on pieces.feed = reversing.feed and pieces.mapping = reversing.mapping and reversing.from_type = 'reversing'
