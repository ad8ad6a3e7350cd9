-- One row per line in force of an `orders` feed: which version of its order it is in, and whether that counts.

{{ config(materialized='table') }}

-- A record with lines of its own is a whole version. Any others of one batch and order id are one together.
-- A batch is a file or, under `split_orders: join`, all files of a delivery.
with versioned as (
    select
        *,
        max(apply_order) over one_version as version_order,
        max(updated_at) over one_version as version_updated_at,
        count(*) over one_version as version_row_count,
        min_by(possible_currencies, length(possible_currencies)) over one_version as surest_currencies
    from {{ ref('int_order_rows') }}
    window one_version as (partition by batch_id, order_id, case when has_nested_lines then record_id end)
),

-- A version that is older by the feed's `updated_at` than an earlier one does not count.
dated as (
    select
        *,
        coalesce(version_updated_at < max(version_updated_at) over so_far, false) as is_outdated,
        -- Within a version, an older row gives way to the others.
        coalesce(updated_at < version_updated_at, false) as is_older_row,
        -- A file that logs an order's changes repeats its lines.
        product_id is not null
        and (updated_at < max(updated_at) over (partition by version_order, product_id)) is true as is_repeated_later
    from versioned
    window so_far as (partition by feed, order_id order by version_order)
)

select
    *,
    row_number() over (
        partition by feed, order_id order by coalesce(updated_at, version_updated_at) nulls first, apply_order
    ) as row_order,
    -- A later version replaces the feed's order and all its lines, even if it is a deletion or has been erased.
    version_order = max(case when not is_outdated then version_order end) over (partition by feed, order_id)
    and version_order > erased_version_order and not is_repeated_later
    and not bool_or(is_deleted and not is_older_row) over (partition by version_order) as is_latest
from dated
