-- One row per snapshot with too few users, compared with the last one that was imported before it.
-- Which one that is depends on the verdicts so far, so each feed's snapshots are judged one after another.

{{ config(materialized='view') }}

with recursive snapshots as (
    select *, row_number() over (partition by feed order by apply_position) as step
    from {{ ref('int_delivery_faults') }}
    where is_snapshot
),

verdicts as (
    select
        feed,
        step,
        delivery_id,
        cast(0 as bigint) as previous_user_count,
        false as is_too_small,
        case when fault is null then user_count else 0 end as imported_user_count
    from snapshots
    where step = 1

    union all

    select
        snapshots.feed,
        snapshots.step,
        snapshots.delivery_id,
        verdicts.imported_user_count as previous_user_count,
        not snapshots.is_approved
        and verdicts.imported_user_count - snapshots.user_count >= 100
        and (verdicts.imported_user_count - snapshots.user_count) / nullif(verdicts.imported_user_count, 0)
        > snapshots.max_shrink_share as has_shrunk,
        case
            when snapshots.fault is null and not has_shrunk then snapshots.user_count
            else verdicts.imported_user_count
        end as imported_user_count
    from verdicts
    inner join snapshots on verdicts.feed = snapshots.feed and verdicts.step + 1 = snapshots.step
)

select delivery_id, previous_user_count
from verdicts
where is_too_small
