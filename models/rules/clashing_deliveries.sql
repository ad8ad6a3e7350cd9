-- One row per delivery that is held because it clashes with an earlier one that is imported, or with itself.

{{ config(materialized='table') }}

with copies as (
    select texts.*, holds.counts_lines
    from {{ ref('int_file_texts') }} as texts
    inner join {{ ref('delivery_holds') }} as holds on texts.delivery_id = holds.delivery_id
    where
        (holds.counts_lines or holds.split_orders = 'join')
        and (holds.reason is null or (holds.reason = 'file_changed' and holds.status = 'held'))
),

clashes as (
    select
        later.delivery_id, earlier.delivery_id as earlier_delivery_id, 'duplicate_content' as reason,
        concat('It repeats the lines of ', earlier.source_file, ', which would count twice.') as message
    from copies as later
    inner join copies as earlier on later.feed = earlier.feed and later.text = earlier.text
    where
        later.copy_number > earlier.copy_number and not later.is_approved
        -- Joined files count twice only within their delivery.
        and (later.counts_lines or later.delivery_id = earlier.delivery_id)

    union all

    select
        reuses.delivery_id, reuses.earlier_delivery_id, 'order_id_reused' as reason,
        concat(
            'Its order ', {{ excerpt('reuses.order_id') }}, ' has another customer and another time in ',
            reuses.earlier_file, ', and would replace that one. Each store needs a feed of its own.'
        ) as message
    from {{ ref('int_reused_order_ids') }} as reuses
    inner join {{ ref('delivery_holds') }} as holds on reuses.delivery_id = holds.delivery_id
    where holds.reason is null

    union all

    select delivery_id, delivery_id as earlier_delivery_id, 'order_split' as reason, message
    from {{ ref('split_orders') }}
),

suspects as (
    select clashes.*, clashes.delivery_id = clashes.earlier_delivery_id as is_with_itself
    from clashes
    inner join {{ ref('delivery_holds') }} as earlier on clashes.earlier_delivery_id = earlier.delivery_id
    where earlier.reason is null
),

-- These are held for certain, so a clash with one of them is none.
first_held as (
    select delivery_id from suspects
    where is_with_itself or earlier_delivery_id not in (select others.delivery_id from suspects as others)
)

select delivery_id, min(reason) as reason, min_by(message, concat(reason, message)) as message
from suspects
where is_with_itself or earlier_delivery_id not in (select first_held.delivery_id from first_held)
group by delivery_id
