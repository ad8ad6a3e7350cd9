-- One row per delivery that is held because two of its files may have parts of one order, or two versions of it.
-- A file is a version if it repeats one of the order's products, or changes one of its own fields.

with orders as (
    select delivery_id, order_id, min(source_file) as source_file
    from {{ ref('int_landed_order_rows') }}
    where split_orders is null and whole_record_id is null and product_id is not null
    group by delivery_id, order_id
    having
        min(part_id) <> max(part_id) and not bool_and(is_approved)
        and count(distinct product_id) = count(distinct concat(part_id, ' ', product_id))
        and (
            min(ordered_at) <> max(ordered_at) or min(updated_at) <> max(updated_at) or min(total) <> max(total)
            or min(status) <> max(status) or min(refunded_amount) <> max(refunded_amount)
            or min(cancelled_at) <> max(cancelled_at)
        ) is not true
)

select
    delivery_id,
    concat(
        'Its order ', {{ excerpt('order_id') }}, ' has some products in ', source_file, ' and others in another ',
        'file. Set `split_orders` to `join` if the files are parts of one export, or to `replace` if the later is a ',
        'new version.'
    ) as message
from orders
qualify row_number() over (partition by delivery_id order by order_id) = 1
