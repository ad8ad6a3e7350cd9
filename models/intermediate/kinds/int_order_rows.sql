-- One row per line in force of an `orders` feed, with its order's fields and the version that it is a part of.

with records as (
    select
        records.*,
        {{ value_of('contents.fields', 'order_id') }} as order_id,
        cast({{ value_of('contents.fields', 'ordered_at') }} as timestamp) as ordered_at,
        {{ amount(value_of('contents.fields', 'total')) }} as total,
        {{ value_of('contents.fields', 'currency') }} as currency,
        {{ value_of('contents.fields', 'status') }} as status,
        {{ has_nested_lines('contents.fields') }} as has_nested_lines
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
)

select
    record_id, part_id, line_number, feed, content_key, profile_key, apply_order, version_order,
    order_id, ordered_at, total, currency, status,
    -- A later version replaces the feed's order and all its lines.
    version_order = max(version_order) over (partition by feed, order_id) as is_latest
from versioned
