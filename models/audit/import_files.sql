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

unknown_ids as (
    select record_id from {{ ref('int_looked_up_records') }}
    where profile_key is null
),

unmatched as (
    select parts.file_id, count(*) as lines_unmatched
    from {{ ref('int_records') }} as records
    inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
    left join unknown_ids on records.record_id = unknown_ids.record_id
    anti join {{ ref('required_consent') }} as without_consent on records.record_id = without_consent.record_id
    where
        records.is_accepted and not parts.is_held and (records.user_key is null or unknown_ids.record_id is not null)
        -- A device match is kept whether or not its id is known, and a deleted order needs none.
        and parts.kind <> 'user_matches' and not (parts.kind = 'orders' and records.is_deleted)
    group by parts.file_id
),

without_consent as (
    select parts.file_id, count(*) as lines_without_consent
    from {{ ref('required_consent') }} as records
    inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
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
    coalesce(unmatched.lines_unmatched, 0) as lines_unmatched,
    coalesce(without_consent.lines_without_consent, 0) as lines_without_consent,
    files.file_id,
    files.run_id,
    case when files.is_approved then files.decided_at end as approved_at,
    case when files.is_retracted then files.decided_at end as retracted_at
from {{ ref('int_files') }} as files
left join outcomes on files.file_id = outcomes.file_id
left join unmatched on files.file_id = unmatched.file_id
left join without_consent on files.file_id = without_consent.file_id
