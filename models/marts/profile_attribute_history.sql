-- One row per profile, attribute, value and unbroken span of time in which the profile held it.

{{ config(materialized='view', meta={'on_spark': 'if_read'}) }}

with held as (
    select
        *,
        coalesce(lag(valid_to) over same_value <> valid_from, true) as is_first,
        coalesce(lead(valid_from) over same_value <> valid_to, true) as is_last
    from {{ ref('int_history_values') }}
    window same_value as (partition by profile_key, field, value order by valid_from)
),

spans as (
    select
        profile_key, field, value, valid_from, apply_order, is_first,
        case
            when is_last then valid_to
            else lead(valid_to) over (partition by profile_key, field, value order by valid_from)
        end as valid_to
    from held
    where is_first or is_last
)

select
    cast(spans.profile_key as string) as profile_id,
    attributes.attribute,
    spans.value,
    spans.valid_from,
    spans.valid_to,
    parts.feed,
    parts.source_file,
    lines.line_number
from spans
inner join {{ ref('int_profile_columns') }} as attributes on spans.field = attributes.field
inner join {{ ref('int_history_lines') }} as lines on spans.apply_order = lines.apply_order
inner join {{ ref('int_imported_parts') }} as parts on lines.part_id = parts.part_id
where spans.is_first
