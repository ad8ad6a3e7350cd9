-- One row per delivery with a standing file: the facts on which a hold is decided.
-- The faults of an approved file do not count, so only a file that comes later can hold its delivery again.

{{ config(materialized='view') }}

with outcomes as (
    select
        file_id,
        sum(lines_accepted) as lines_accepted,
        sum(lines_rejected) as lines_rejected,
        sum(lines_erased) as lines_erased,
        sum(pruned_user_count) as pruned_user_count,
        bool_or(cardinality({{ each('entry in fields', where="lower(entry.name) <> 'changed_at'") }}) > 0)
            as has_purpose
    from {{ ref('int_part_summaries') }}
    group by file_id
),

standing_files as (
    select
        files.*,
        outcomes.lines_rejected,
        outcomes.lines_erased,
        outcomes.pruned_user_count,
        outcomes.lines_accepted > 0 and outcomes.has_purpose is not true as lacks_purpose,
        id_columns.best_id_field,
        id_columns.has_best_id
    from {{ ref('int_checked_files') }} as files
    left join outcomes on files.file_id = outcomes.file_id
    left join {{ ref('int_id_columns') }} as id_columns on files.file_id = id_columns.file_id
    where files.is_standing
),

deliveries as (
    select
        delivery_id,
        feed,
        min(apply_position) as apply_position,
        min(source_file) filter (where folder_date is null) as undated_name,
        min(sortable_name) filter (where folder_date is null) as sortable_name,
        sum(lines_read) as lines_read,
        sum(lines_erased) as lines_erased,
        cast(coalesce(sum(pruned_user_count), 0) as bigint) as pruned_user_count,
        coalesce(sum(lines_rejected) filter (where not is_approved), 0) as lines_rejected,
        min(source_file) filter (where lacks_purpose and not is_approved) as file_without_purpose,
        min(source_file) filter (where not has_best_id and not is_approved) as file_without_best_id,
        bool_and(has_best_id) as has_best_id,
        min(best_id_field) as best_id_field,
        bool_or(is_changed) as is_changed,
        bool_or(is_single_file) as is_single_file,
        min(whole_file_id) as whole_file_id,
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
        min(source_file) filter (where reason in ('late_folder', 'too_old') and not is_approved) as skipped_file,
        min(source_file) filter (
            where reason in ('file_limit', 'no_marker', 'missing_link', 'interrupted', 'unfinished')
        ) as waiting_file
    from {{ ref('int_checked_files') }}
    where first_landing_position is null and not is_retracted
    group by delivery_id
),

snapshot_users as (
    select distinct parts.delivery_id, sizes.user_count
    from {{ ref('int_delivery_keys') }} as parts
    inner join {{ ref('int_snapshot_sizes') }} as sizes on parts.delivery_key = sizes.delivery_key
)

select
    deliveries.*,
    feeds.kind, feeds.mode, feeds.file_order, feeds.changed_files, feeds.has_sum, feeds.split_orders,
    feeds.max_rejected_share, feeds.max_shrink_share,
    {{ float_text('feeds.max_rejected_share') }} as max_rejected_share_text,
    {{ float_text('feeds.max_shrink_share') }} as max_shrink_share_text,
    missing_files.failed_file,
    missing_files.skipped_file,
    missing_files.waiting_file,
    coalesce(snapshot_users.user_count, 0) + deliveries.pruned_user_count as user_count,
    max_by(deliveries.undated_name, deliveries.sortable_name) over earlier as highest_earlier_name,
    deliveries.sortable_name < max(deliveries.sortable_name) over earlier as sorts_before_earlier,
    -- Any other changed file either has the name of the delivery before it, or is held.
    coalesce(deliveries.undated_name = max_by(deliveries.undated_name, case
        when not deliveries.is_changed or deliveries.is_approved or deliveries.is_single_file
            then deliveries.apply_position
    end) over earlier, false) as has_latest_name
from deliveries
inner join {{ ref('int_feed_plans') }} as feeds on deliveries.feed = feeds.feed
left join missing_files on deliveries.delivery_id = missing_files.delivery_id
left join snapshot_users on deliveries.delivery_id = snapshot_users.delivery_id
window earlier as (
    partition by deliveries.feed order by deliveries.apply_position rows between unbounded preceding and 1 preceding
)
