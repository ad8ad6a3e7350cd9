-- One row per new row of an order: from which other row of its file it takes what it leaves empty, if from any.
-- That row need not be accepted. A malformed one gives nothing, because its cells may have slipped.

with file_rows as (
    select
        record_id, part_id, order_id, has_ids, has_ordered_at, has_currency, is_readable, has_continuation_rows,
        max(case when order_id is not null or not is_readable then record_id end) over so_far as head_id
    from {{ ref('int_order_cells') }}
    window so_far as (partition by part_id order by record_id rows unbounded preceding)
),

-- Under `continuation_rows`, a row without an order id goes on with the order above it.
order_rows as (
    select file_rows.*, heads.order_id as whole_order_id
    from file_rows
    inner join {{ ref('int_order_cells') }} as heads on file_rows.head_id = heads.record_id
    where heads.is_readable and (file_rows.order_id is not null or file_rows.has_continuation_rows)
)

select
    record_id,
    nullif(head_id, record_id) as order_id_from,
    nullif(max(case when has_ids then record_id end) over so_far, record_id) as ids_from,
    nullif(max(case when has_ordered_at then record_id end) over so_far, record_id) as ordered_at_from,
    -- The currency holds for the rows above it too.
    nullif(coalesce(
        max(case when has_currency then record_id end) over so_far,
        min(case when has_currency then record_id end) over (partition by part_id, whole_order_id)
    ), record_id) as currency_from
from order_rows
window so_far as (partition by part_id, whole_order_id order by record_id rows unbounded preceding)
