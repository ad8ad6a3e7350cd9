-- One row per feed and order, in its latest version.

-- Of several rows, the last gives the order's own fields. One that it leaves empty comes from an earlier row.
with orders as (
    select
        feed,
        order_id,
        max_by(record_id, apply_order) as record_id,
        max_by(total, apply_order) filter (where total is not null) as total,
        max_by(currency, apply_order) filter (where currency is not null) as currency,
        max_by(status, apply_order) filter (where status is not null) as status
    from {{ ref('order_versions') }}
    where is_latest
    group by feed, order_id
),

line_sums as (
    select feed, order_id, sum(line_total) as total
    from {{ ref('order_lines') }}
    group by feed, order_id
)

select
    orders.order_id,
    cast(last_rows.profile_key as string) as profile_id,
    last_rows.ordered_at,
    coalesce(orders.total, {{ amount('line_sums.total') }}) as total,
    orders.currency,
    orders.status,
    {{ as_object('properties.properties') }} as properties,
    orders.feed,
    parts.source_file,
    last_rows.line_number,
    parts.archive_member,
    orders.record_id
from orders
inner join {{ ref('order_versions') }} as last_rows on orders.record_id = last_rows.record_id
inner join {{ ref('int_imported_parts') }} as parts on last_rows.part_id = parts.part_id
left join line_sums on orders.feed = line_sums.feed and orders.order_id = line_sums.order_id
left join {{ ref('int_properties') }} as properties
    on last_rows.content_key = properties.content_key and properties.line_place = 0
