-- One row per snapshot that is held because it has too few users, compared with the last one imported before it.
-- Which one that is depends on the verdicts so far, so each feed's snapshots are judged one after another.

with recursive snapshots as (
    select *, row_number() over (partition by feed order by apply_position) as step
    from {{ ref('delivery_holds') }}
    where mode = 'snapshot'
),

verdicts as (
    select
        feed, step, cast(0 as bigint) as previous_user_count, false as is_too_small,
        case when reason is null then user_count else 0 end as imported_user_count
    from snapshots
    where step = 1

    union all

    select
        snapshots.feed,
        snapshots.step,
        verdicts.imported_user_count as previous_user_count,
        not snapshots.is_approved
        and verdicts.imported_user_count - snapshots.user_count >= 100
        and (verdicts.imported_user_count - snapshots.user_count) / nullif(verdicts.imported_user_count, 0)
        > snapshots.max_shrink_share as has_shrunk,
        case
            when snapshots.reason is null and not has_shrunk then snapshots.user_count
            else verdicts.imported_user_count
        end as imported_user_count
    from verdicts
    inner join snapshots on verdicts.feed = snapshots.feed and verdicts.step + 1 = snapshots.step
)

select
    snapshots.delivery_id,
    'too_small' as reason,
    concat(
        'Its number of users is ', snapshots.user_count, ', down from ', verdicts.previous_user_count,
        ' by more than `max_shrink_share` (', snapshots.max_shrink_share_text,
        '). Those that it lacks would be removed.'
    ) as message
from verdicts
inner join snapshots on verdicts.feed = snapshots.feed and verdicts.step = snapshots.step
-- Every other reason to hold it comes first, except its name.
where verdicts.is_too_small and (snapshots.reason is null or snapshots.reason = 'out_of_order')
