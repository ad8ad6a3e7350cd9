-- One row per feed and order: its own fields, from the rows of its latest version, and what it is worth.

{{ config(materialized='table') }}

-- Of several rows, the last that fills a field gives it. One with a better kind of id tells whose order it is.
with orders as (
    select
        feed,
        order_id,
        version_order,
        max_by(record_id, row_order) as record_id,
        max_by(profile_key, (-best_id_rank, row_order)) filter (where profile_key is not null) as profile_key,
        max_by(ordered_at, row_order) filter (where ordered_at is not null) as ordered_at,
        max_by(total, row_order) filter (where total is not null) as delivered_total,
        max_by(status, row_order) filter (where status is not null) as status,
        max_by(cancelled_at, row_order) filter (where cancelled_at is not null) as cancelled_at,
        -- Rows repeat the refund as they do the total, and some systems write it with a minus.
        abs(max_by(refunded_amount, row_order) filter (where refunded_amount is not null)) as refunded_amount,
        max_by(currency, row_order) filter (where refunded_amount <> 0 and currency is not null) as refund_currency,
        max_by(currency, (total is not null, row_order)) filter (where currency is not null) as currency,
        (min(currency) <> max(currency) or bool_or(not contains(possible_currencies, surest_currencies))) is true
            as has_mixed_currencies,
        bool_or(may_lack_rows) as may_lack_rows
    from {{ ref('order_versions') }}
    where is_latest
    group by feed, order_id, version_order
),

line_sums as (
    select feed, order_id, try_cast(sum(line_total) as decimal(24, 6)) as total
    from {{ ref('order_lines') }}
    group by feed, order_id
    having count(line_total) = count(*)
),

-- A total that is not delivered is the sum of all the lines, or else unknown.
totals as (
    select
        orders.*,
        case
            when orders.delivered_total is not null then orders.delivered_total
            when not orders.may_lack_rows and not orders.has_mixed_currencies then line_sums.total
        end as total
    from orders
    left join line_sums on orders.feed = line_sums.feed and orders.order_id = line_sums.order_id
)

select
    *,
    case
        when cancelled_at is not null then 0
        when refund_currency <> currency then null
        else try_cast(total - coalesce(refunded_amount, 0) as decimal(24, 6))
    end as net_total
from totals
