-- One row per line of an order: a linked row, an object in the JSON array `lines`, or a row with a line's fields.

with line_values as (
    select *, {{ lower('name') }} as field
    from {{ ref('int_record_values') }}
    where is_of_order_line
),

lines as (
    select
        content_key,
        line_place,
        min(value) filter (where field = 'product_id') as product_id,
        {{ amount("min(value) filter (where field = 'quantity')") }} as quantity,
        {{ amount("min(value) filter (where field = 'unit_price')") }} as unit_price,
        {{ amount("min(value) filter (where field = 'line_total')") }} as line_total
    from line_values
    group by content_key, line_place
)

select
    order_rows.feed,
    order_rows.order_id,
    cast(row_number() over (
        partition by order_rows.feed, order_rows.order_id order by order_rows.apply_order, lines.line_place
    ) as bigint) as line_position,
    lines.product_id,
    lines.quantity,
    lines.unit_price,
    coalesce(lines.line_total, {{ amount(try_multiply('lines.quantity', 'lines.unit_price')) }}) as line_total,
    {{ as_object('properties.properties') }} as properties
from {{ ref('order_versions') }} as order_rows
inner join lines on order_rows.content_key = lines.content_key
left join {{ ref('int_properties') }} as properties
    on lines.content_key = properties.content_key and lines.line_place = properties.line_place
where order_rows.is_latest
