-- One row per delivery, with the first reason to hold it, or null.
-- clashing_deliveries, reversed_purposes and shrunk_snapshots have more.
-- A snapshot removes whoever it leaves out, so a part of one must never pass for the whole.

{{ config(materialized='table') }}

with deliveries as (
    select
        *,
        mode = 'incremental' and (kind in ('transactions', 'events') or has_sum) as counts_lines,
        -- New content under a landed name may be a correction, or the next of a series.
        is_changed and coalesce(changed_files, '') <> 'import'
        and (counts_lines or not (is_single_file or has_latest_name)) as may_be_correction
    from {{ ref('int_deliveries') }}
),

judged as (
    select
        *,
        case
            when mode = 'snapshot' and coalesce(failed_file, skipped_file, waiting_file) is not null then 'incomplete'
            when
                lines_rejected / nullif(lines_read, 0) > max_rejected_share
                -- Erasing one of its lines does not release a delivery of which all were rejected.
                and (lines_rejected >= 10 or lines_rejected + coalesce(lines_erased, 0) = lines_read)
                then 'too_many_rejects'
            when kind = 'consent' and file_without_purpose is not null then 'no_answers'
            -- An approved file's faults are not counted above. Any reason below is lifted by approval.
            when is_approved then null
            when may_be_correction then 'file_changed'
            when mode = 'snapshot' and lines_read = 0 then 'empty'
            when mode = 'snapshot' and file_order = 'name' and sorts_before_earlier then 'out_of_order'
        end as fault
    from deliveries
),

compared as (
    select
        *,
        case
            -- It broke off inside a line, and its whole version is imported.
            when
                whole_file_id is not null
                and delivery_id < max(case when fault is null then delivery_id end) over (partition by whole_file_id)
                then 'replaced'
            when fault is not null then fault
            -- Of the deliveries that pass before it, the last one had the column.
            when
                file_without_best_id is not null
                and max(case when fault is null and has_best_id then apply_position end) over earlier
                > max(case when fault is null and is_approved and not has_best_id then apply_position else 0 end)
                    over earlier
                then 'missing_id_column'
        end as reason
    from judged
    window earlier as (partition by feed order by apply_position rows between unbounded preceding and 1 preceding)
)

select
    *,
    case
        when reason = 'replaced' or (reason = 'file_changed' and changed_files = 'skip') then 'skipped'
        when reason = 'incomplete' and coalesce(failed_file, skipped_file) is null then 'waiting'
        else 'held'
    end as status,
    -- A plain no counts at once, however much else of its file is rejected, unless reversed_purposes doubts it.
    kind = 'consent' and reason = 'too_many_rejects' as still_denies,
    case reason
        when 'incomplete'
            then concat('This snapshot lacks ', coalesce(
                failed_file || ', which has failed.',
                skipped_file || ', which is past `max_late_days` or `max_age_days`.',
                waiting_file || ', which waits.'
            ))
        when 'too_many_rejects'
            then concat(
                'Rejected lines: ', lines_rejected, ' of ', lines_read, ', which is more than `max_rejected_share` (',
                max_rejected_share_text, '). Mending a rule releases it.'
            )
        when 'no_answers'
            then concat(
                file_without_purpose, ' names people but no purpose, so it would grant and deny nothing. If being on ',
                'the list is the answer, give the purpose and `yes` or `no` as a `new` rule in seeds/field_rules.csv.'
            )
        when 'file_changed' then 'Set `changed_files` to `import` or `skip` to decide for all such files of the feed.'
        when 'empty' then 'A snapshot without records would remove every user of the feed.'
        when 'out_of_order'
            then concat('Its name sorts before ', highest_earlier_name, ', which came earlier, so it may be stale.')
        when 'missing_id_column'
            then concat(
                file_without_best_id, ' has no column for ', {{ excerpt('best_id_field') }}, ', which the last ',
                'delivery had, so its lines would go by a lesser id. If the column has another name now, add a ',
                '`rename` rule to seeds/field_rules.csv.'
            )
        else 'See models/rules/delivery_holds.sql.'
    end as fault_message,
    -- `firstparty reload` puts a held file in the old one's place where its message offers that.
    case
        when reason is not null and may_be_correction and not is_approved
            then concat(
                'Its name has landed with other content: `approve` adds it as a new delivery, and `reload` puts it in ',
                'the old one''s place. ', fault_message
            )
        else fault_message
    end as message
from compared
