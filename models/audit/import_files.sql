-- One row per version of a main file: what became of it and of its lines.

with outcomes as (
    select
        file_id,
        sum(lines_accepted) as lines_accepted,
        sum(lines_rejected) as lines_rejected,
        sum(lines_filtered) as lines_filtered
    from {{ ref('int_part_summaries') }}
    group by file_id
),

left_out as (
    select
        parts.file_id,
        sum(counts.lines_unmatched) as lines_unmatched,
        sum(counts.lines_without_consent) as lines_without_consent
    from {{ ref('int_left_out_counts') }} as counts
    inner join {{ ref('int_imported_parts') }} as parts on counts.part_id = parts.part_id
    group by parts.file_id
)

select
    files.feed,
    files.source_file,
    files.uri,
    files.status,
    files.reason,
    files.message,
    files.delivery_date,
    files.delivered_at,
    -- Counted by the loaders, while the other counts come from the models: a test compares them.
    cast(files.lines_read as bigint) as lines_read,
    cast(coalesce(outcomes.lines_accepted, 0) as bigint) as lines_accepted,
    cast(coalesce(outcomes.lines_rejected, 0) as bigint) as lines_rejected,
    cast(coalesce(outcomes.lines_filtered, 0) as bigint) as lines_filtered,
    cast(coalesce(left_out.lines_unmatched, 0) as bigint) as lines_unmatched,
    cast(coalesce(left_out.lines_without_consent, 0) as bigint) as lines_without_consent,
    files.file_id,
    files.run_id,
    case when files.is_approved then files.decided_at end as approved_at,
    case when files.is_retracted then files.decided_at end as retracted_at
from {{ ref('int_files') }} as files
left join outcomes on files.file_id = outcomes.file_id
left join left_out on files.file_id = left_out.file_id
