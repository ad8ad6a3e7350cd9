-- One row per delivery, with the first reason to hold it, or null. shrunk_snapshots has one more.
-- A snapshot removes whoever it leaves out, so a part of one must never pass for the whole.

{{ config(materialized='table') }}

with judged as (
    select
        *,
        case
            when mode = 'snapshot' and coalesce(failed_file, waiting_file) is not null then 'incomplete'
            when
                lines_rejected / nullif(lines_read, 0) > max_rejected_share
                -- Erasing one of its lines does not release a delivery of which all were rejected.
                and (lines_rejected >= 10 or lines_rejected + coalesce(lines_erased, 0) = lines_read)
                then 'too_many_rejects'
            when
                repeated_file is not null and mode = 'incremental' and (kind in ('transactions', 'events') or has_sum)
                then 'duplicate_content'
            -- An approved file's rejects and repeats are not counted above. Any reason below is lifted by approval.
            when is_approved then null
            when mode = 'snapshot' and lines_read = 0 then 'empty'
            when mode = 'snapshot' and file_order = 'name' and undated_name < highest_earlier_name then 'out_of_order'
        end as reason
    from {{ ref('int_deliveries') }}
)

select
    *,
    case when reason = 'incomplete' and failed_file is null then 'waiting' else 'held' end as status,
    case reason
        when 'incomplete'
            then concat(
                'This snapshot lacks ', coalesce(failed_file || ', which has failed.', waiting_file || ', which waits.')
            )
        when 'too_many_rejects'
            then concat(
                'Rejected lines: ', lines_rejected, ' of ', lines_read, ', which is more than `max_rejected_share` (',
                max_rejected_share_text, '). Mending a rule releases it.'
            )
        when 'duplicate_content' then concat('It repeats ', repeated_file, ' byte for byte, and would count twice.')
        when 'empty' then 'A snapshot without records would remove every user of the feed.'
        when 'out_of_order'
            then concat('Its name sorts before ', highest_earlier_name, ', which came earlier, so it may be stale.')
        else 'See models/rules/delivery_holds.sql.'
    end as message
from judged
