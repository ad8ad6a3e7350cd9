-- One row per delivery, with the first reason to hold it that does not depend on what else is held.
-- A snapshot removes whoever it leaves out, so a part of one must never pass for the whole.

with deliveries as (
    select
        deliveries.*,
        feeds.file_order,
        feeds.max_rejected_share,
        feeds.max_shrink_share,
        feeds.mode = 'snapshot' as is_snapshot,
        feeds.mode = 'incremental' and (feeds.kind in ('transactions', 'events') or feeds.has_sum) as counts_repeats
    from {{ ref('int_deliveries') }} as deliveries
    inner join {{ ref('int_feed_plans') }} as feeds on deliveries.feed = feeds.feed
)

select
    *,
    case
        when is_snapshot and coalesce(failed_file, waiting_file) is not null then 'incomplete'
        when
            lines_rejected / nullif(lines_read, 0) > max_rejected_share
            -- Erasing one of its lines does not release a delivery of which all were rejected.
            and (lines_rejected >= 10 or lines_rejected + coalesce(lines_erased, 0) = lines_read)
            then 'too_many_rejects'
        when counts_repeats and repeated_file is not null then 'duplicate_content'
        when is_approved or not is_snapshot then null
        when lines_read = 0 then 'empty'
        when file_order = 'name' and undated_name < highest_earlier_name then 'out_of_order'
    end as fault
from deliveries
