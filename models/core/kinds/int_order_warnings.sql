-- One row per file and warning about some of its orders.

{{ config(materialized='view') }}

with orders as (
    select
        totals.*,
        last_rows.part_id,
        last_rows.line_number,
        min(totals.feed) over same_order as first_feed,
        max(totals.feed) over same_order as last_feed
    from {{ ref('order_totals') }} as totals
    inner join {{ ref('order_versions') }} as last_rows on totals.record_id = last_rows.record_id
    window same_order as (partition by totals.order_id, totals.profile_key, totals.ordered_at)
),

doubts as (
    select
        min_by(part_id, apply_order) as part_id, 'conflicting_values' as warning, count(*) as line_count,
        min_by(line_number, apply_order) as line_number,
        'The rows of an order disagree on its own fields, and the last one counts.' as cause
    from {{ ref('order_versions') }}
    where version_row_count > 1 and not is_older_row
    group by version_order
    having
        min(profile_key) <> max(profile_key) or min(ordered_at) <> max(ordered_at) or min(total) <> max(total)
        or min(currency) <> max(currency) or min(status) <> max(status) or min(cancelled_at) <> max(cancelled_at)
        or min(abs(refunded_amount)) <> max(abs(refunded_amount))

    union all

    select
        part_id, 'missing_product' as warning, 1 as line_count, line_number,
        'Some order lines have a quantity or a price but no product_id.' as cause
    from {{ ref('order_versions') }}
    where lacks_product

    union all

    select
        part_id, 'unknown_total' as warning, 1 as line_count, line_number,
        'Some orders come without a `total`, and theirs is unknown: ' || case
            when may_lack_rows then 'a row that is or may be theirs was rejected or left out.'
            when has_mixed_currencies then 'their rows are in different currencies.'
            else 'they have no lines, or a line has neither `line_total` nor `quantity` and `unit_price`.'
        end as cause
    from orders
    where total is null

    union all

    select
        part_id, 'order_in_several_feeds' as warning, 1 as line_count, line_number,
        concat(
            'Some orders are in the feed ', case when feed = first_feed then last_feed else first_feed end,
            ' too, with the same id, customer and time, so `orders` has a row for each feed.'
        ) as cause
    from orders
    where first_feed <> last_feed
)

select
    parts.file_id,
    doubts.warning,
    concat(
        min_by(doubts.cause, (doubts.line_number, doubts.part_id)), ' The first is on line ', min(doubts.line_number),
        '.'
    ) as message,
    sum(doubts.line_count) as line_count
from doubts
inner join {{ ref('stg_parts') }} as parts on doubts.part_id = parts.part_id
group by parts.file_id, doubts.warning
