-- One row per delivery with a standing file: the facts on which a hold is decided.
-- The faults of an approved file do not count, so only a file that comes later can hold its delivery again.

{{ config(materialized='view') }}

with rejects as (
    select file_id, sum(lines_rejected) as lines_rejected, sum(lines_erased) as lines_erased
    from {{ ref('int_part_summaries') }}
    group by file_id
),

standing_files as (
    select
        files.*,
        rejects.lines_rejected,
        rejects.lines_erased,
        lag(files.source_file) over (partition by files.feed, files.content_hash order by files.apply_position)
            as earlier_copy
    from {{ ref('int_file_versions') }} as files
    left join rejects on files.file_id = rejects.file_id
    where files.is_standing
),

deliveries as (
    select
        delivery_id,
        feed,
        min(apply_position) as apply_position,
        min(source_file) filter (where folder_date is null) as undated_name,
        sum(lines_read) as lines_read,
        sum(lines_erased) as lines_erased,
        coalesce(sum(lines_rejected) filter (where not is_approved), 0) as lines_rejected,
        min(earlier_copy) filter (where lines_read > 0 and not is_approved) as repeated_file,
        -- A late part only adds to what was approved. A new version of a part may take away from it.
        bool_or(is_approved) and bool_and(is_approved or not is_replacement) as is_approved
    from standing_files
    group by delivery_id, feed
),

-- A file is missing only if no version of it stands.
missing_files as (
    select
        delivery_id,
        min(source_file) filter (where landing_status = 'failed' and not is_approved) as failed_file,
        min(source_file) filter (where reason in ('file_limit', 'no_marker', 'missing_link', 'interrupted'))
            as waiting_file
    from {{ ref('int_file_versions') }}
    where first_landing_position is null and not is_retracted
    group by delivery_id
),

-- A user whose line is rejected is still named by the snapshot, and keeps what they had.
snapshot_users as (
    select files.delivery_id, count(distinct records.user_key) as user_count
    from {{ ref('int_records') }} as records
    inner join {{ ref('stg_parts') }} as parts on records.part_id = parts.part_id
    inner join standing_files as files on parts.file_id = files.file_id
    where files.mode = 'snapshot' and not records.is_filtered
    group by files.delivery_id
)

select
    deliveries.*,
    feeds.kind, feeds.mode, feeds.file_order, feeds.has_sum, feeds.max_rejected_share, feeds.max_shrink_share,
    {{ float_text('feeds.max_rejected_share') }} as max_rejected_share_text,
    {{ float_text('feeds.max_shrink_share') }} as max_shrink_share_text,
    missing_files.failed_file,
    missing_files.waiting_file,
    coalesce(snapshot_users.user_count, 0) as user_count,
    max(deliveries.undated_name) over (
        partition by deliveries.feed order by deliveries.apply_position rows between unbounded preceding and 1 preceding
    ) as highest_earlier_name
from deliveries
inner join {{ ref('int_feed_plans') }} as feeds on deliveries.feed = feeds.feed
left join missing_files on deliveries.delivery_id = missing_files.delivery_id
left join snapshot_users on deliveries.delivery_id = snapshot_users.delivery_id
