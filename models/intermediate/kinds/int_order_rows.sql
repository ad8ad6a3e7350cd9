-- One row per line in force of an `orders` feed, with its order's fields and the version that it is a part of.

with records as (
    select
        records.*,
        {{ value_of('contents.fields', 'order_id') }} as order_id,
        cast({{ value_of('contents.fields', 'ordered_at') }} as timestamp) as ordered_at,
        {{ amount(value_of('contents.fields', 'total')) }} as total,
        {{ value_of('contents.fields', 'currency') }} as currency,
        {{ value_of('contents.fields', 'status') }} as status,
        {{ has_nested_lines('contents.fields') }} as has_nested_lines,
        {{ value_of('contents.fields', 'product_id') }} is null and cardinality({{ each(
            'entry in contents.fields',
            where="entry.value is not null and entry.field in ('quantity', 'unit_price', 'line_total')"
        ) }}) > 0 as lacks_product
    from {{ ref('int_records_in_force') }} as records
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    where records.kind = 'orders'
),

-- A record with lines of its own is a whole version. Any others of one file and order id are one together.
versioned as (
    select
        *,
        max(apply_order) over (
            partition by part_id, order_id, case when has_nested_lines then record_id end
        ) as version_order
    from records
),

erased_versions as (
    select parts.feed, erased.name_hash, max({{ line_order('parts.apply_position', 0) }}) as version_order
    from {{ source('raw', 'erased_names') }} as erased
    inner join {{ ref('int_imported_parts') }} as parts on erased.file_id = parts.file_id
    group by parts.feed, erased.name_hash
)

select
    versioned.* {{ exclude('kind, needs_folding, has_nested_lines, lacks_product') }},
    versioned.lacks_product and not versioned.has_nested_lines as lacks_product,
    -- A later version replaces the feed's order and all its lines, even if it has been erased.
    versioned.version_order = max(versioned.version_order) over (partition by versioned.feed, versioned.order_id)
    and versioned.version_order > coalesce(erased.version_order, 0) as is_latest
from versioned
left join erased_versions as erased
    on versioned.feed = erased.feed and {{ erased_hash('versioned.order_id') }} = erased.name_hash
