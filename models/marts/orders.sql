-- One row per feed and order, in its latest version.

select
    orders.order_id,
    cast(orders.profile_key as string) as profile_id,
    orders.ordered_at,
    orders.total,
    orders.currency,
    orders.status,
    orders.refunded_amount,
    orders.cancelled_at,
    orders.net_total,
    {{ as_object('coalesce(of_all_rows.properties, of_one_row.properties)') }} as properties,
    orders.feed,
    parts.source_file,
    last_rows.line_number,
    parts.archive_member,
    orders.record_id
from {{ ref('order_totals') }} as orders
inner join {{ ref('order_versions') }} as last_rows on orders.record_id = last_rows.record_id
inner join {{ ref('int_imported_parts') }} as parts on last_rows.part_id = parts.part_id
left join {{ ref('int_properties') }} as of_all_rows on orders.version_order = of_all_rows.version_order
left join {{ ref('int_properties') }} as of_one_row
    on last_rows.content_key = of_one_row.content_key and of_one_row.line_place = 0
