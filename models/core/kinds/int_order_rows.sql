-- One row per line in force of an `orders` feed, with its order's fields.

{{ config(materialized='view') }}

with records as (
    select
        *,
        {{ has_nested_lines('fields') }} as has_nested_lines,
        cardinality({{ each(
            'entry in fields',
            where="entry.value is not null and entry.field in ('quantity', 'unit_price', 'line_total')"
        ) }}) > 0 as has_line_values
    from {{ ref('int_own_values') }}
    where kind = 'orders'
),

erased_versions as (
    select parts.feed, erased.name_hash, max({{ line_order('parts.apply_position', 0) }}) as version_order
    from {{ source('raw', 'erased_names') }} as erased
    inner join {{ ref('int_imported_parts') }} as parts on erased.file_id = parts.file_id
    group by parts.feed, erased.name_hash
)

select
    records.record_id, records.part_id, records.line_number, records.feed, records.apply_order, records.content_key,
    records.profile_key, records.order_id, records.ordered_at, records.total, records.currency, records.status,
    records.has_nested_lines,
    records.product_id is null and records.has_line_values and not records.has_nested_lines as lacks_product,
    -- Where the order's last erased version stood, or 0.
    coalesce(erased.version_order, 0) as erased_version_order
from records
left join erased_versions as erased
    on records.feed = erased.feed and {{ erased_hash('records.order_id') }} = erased.name_hash
