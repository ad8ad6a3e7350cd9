-- One row per line that `firstparty prune` deletes for good. kept_from is the feed's `keep_days` before as_of.
-- An old line was delivered before that, and only other old lines supersede or delete it.

with old_lines as (
    select
        *,
        is_superseded or is_deleted or is_stale
        -- Under `changes`, a repeat of a line without a time of its own would count anew.
        or (expired_at < kept_from and (has_own_time or mode <> 'changes')) is true as has_stopped
    from {{ ref('int_old_lines') }}
),

judged as (
    select
        record_id,
        bundle_key,
        case
            when still_counts or may_deny or bridges_rejection then true
            when not is_accepted then false
            when not has_stopped then true
            else not has_left and (is_first_or_last_sighting or keeps_others_out)
        end as is_kept
    from old_lines
),

-- The rows of an order's version go together.
kept_bundles as (
    select bundle_key from judged
    where is_kept and bundle_key is not null
)

select judged.record_id
from judged
anti join kept_bundles on judged.bundle_key = kept_bundles.bundle_key
where not judged.is_kept

union all

select record_id from {{ ref('int_withdrawn_lines') }}
where withdrawn_at < kept_from
