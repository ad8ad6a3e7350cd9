-- One row per delivery and earlier one of its feed, or itself, of whose orders it gives one another best id and another
-- time. An approved file's version is the order from then on, so nothing is compared across it.

with order_rows as (
    select * from {{ ref('int_landed_order_rows') }}
),

contested as (
    {{ contested_orders('order_rows') }}
),

-- A version's last row speaks for it.
last_rows as (
    select order_rows.* from order_rows
    semi join contested on order_rows.feed = contested.feed and order_rows.order_id = contested.order_id
    where order_rows.ordered_at is not null
    qualify
        row_number() over (
            partition by order_rows.part_id, order_rows.order_id, order_rows.whole_record_id
            order by order_rows.record_id desc
        ) = 1
),

versions as (
    select
        last_rows.*, records.ids,
        sum(case when last_rows.is_approved then 1 else 0 end)
            over (partition by last_rows.feed, last_rows.order_id order by last_rows.apply_position) as approval_count
    from last_rows
    inner join {{ ref('int_stored_records') }} as records on last_rows.record_id = records.record_id
),

pairs as (
    select
        later.feed, later.order_id, later.delivery_id, later.user_key, later.ordered_at,
        earlier.delivery_id as earlier_delivery_id, earlier.source_file as earlier_file,
        earlier.user_key as earlier_user_key, earlier.ordered_at as earlier_ordered_at
    from versions as later
    inner join versions as earlier
        on
            later.feed = earlier.feed and later.order_id = earlier.order_id
            and later.approval_count = earlier.approval_count
    where
        (
            later.apply_position > earlier.apply_position
            or (later.file_id = earlier.file_id and later.record_id > earlier.record_id and not later.is_approved)
        )
        and later.user_key <> earlier.user_key and later.ordered_at <> earlier.ordered_at
        -- A guest who has become a customer still has their email beside the new id.
        and array_contains(later.ids, try_element_at(earlier.ids, 1)) is not true
)

select
    pairs.delivery_id,
    pairs.earlier_delivery_id,
    min(pairs.order_id) as order_id,
    min_by(pairs.earlier_file, (pairs.order_id, pairs.earlier_file)) as earlier_file
from pairs
-- It is still one order if another version changed only its customer, or only its time.
anti join versions as new_user
    on
        pairs.feed = new_user.feed and pairs.order_id = new_user.order_id
        and pairs.user_key = new_user.user_key and pairs.earlier_ordered_at = new_user.ordered_at
anti join versions as new_time
    on
        pairs.feed = new_time.feed and pairs.order_id = new_time.order_id
        and pairs.earlier_user_key = new_time.user_key and pairs.ordered_at = new_time.ordered_at
group by pairs.delivery_id, pairs.earlier_delivery_id
