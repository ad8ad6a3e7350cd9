-- One row per line in force of a `transactions` feed. Two equal lines are two transactions.

select
    lines.profile_id,
    lines.txn_date,
    lines.txn_price,
    lines.txn_qty,
    {{ as_object('properties.properties') }} as properties,
    lines.feed,
    lines.source_file,
    lines.line_number,
    lines.archive_member,
    lines.record_id
from {{ ref('int_own_values') }} as lines
left join {{ ref('int_properties') }} as properties on lines.content_key = properties.content_key
where lines.kind = 'transactions'
