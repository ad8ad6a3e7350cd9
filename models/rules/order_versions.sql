-- One row per line in force of an `orders` feed: which version of its order it is in, and whether that counts.

{{ config(materialized='table') }}

-- A record with lines of its own is a whole version. Any others of one file and order id are one together.
with versioned as (
    select
        *,
        max(apply_order) over (
            partition by part_id, order_id, case when has_nested_lines then record_id end
        ) as version_order
    from {{ ref('int_order_rows') }}
)

select
    *,
    -- A later version replaces the feed's order and all its lines, even if it has been erased.
    version_order = max(version_order) over (partition by feed, order_id)
    and version_order > erased_version_order as is_latest
from versioned
