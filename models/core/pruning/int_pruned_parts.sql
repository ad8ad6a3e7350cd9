-- One row per text file of which `firstparty prune` deletes lines, or that it seals, with what must be remembered.
-- Once a feed loses accepted lines, its results rest on its old files as they are: these are sealed.

with pruned as {{ materialized() }} (
    select record_id from {{ ref('pruned_lines') }}
),

files as (
    select parts.part_id, files.feed, files.delivery_id, files.mode = 'snapshot' and files.is_standing as is_snapshot
    from {{ ref('stg_parts') }} as parts
    inner join {{ ref('int_files') }} as files on parts.file_id = files.file_id
    inner join {{ ref('stg_feeds') }} as feeds on files.feed = feeds.feed
    where feeds.keep_days is not null
    qualify
        bool_or(parts.part_id in (select {{ part_of('record_id') }} from pruned)) over (partition by files.delivery_id)
),

lines as {{ materialized() }} (
    select
        files.*, records.line_number, records.is_accepted, records.user_key, left_out.is_unmatched,
        pruned.record_id is not null as is_pruned
    from {{ ref('int_records') }} as records
    inner join files on records.part_id = files.part_id
    left join pruned on records.record_id = pruned.record_id
    left join {{ ref('int_stand_ins') }} as stand_ins on records.text_id = stand_ins.text_id
    left join {{ ref('int_left_out_lines') }} as left_out
        on coalesce(stand_ins.record_id, records.record_id) = left_out.record_id
),

counts as (
    select
        feed,
        part_id,
        list(line_number) as line_numbers,
        count(*) filter (where is_accepted) as lines_accepted,
        count(*) filter (where not is_accepted) as lines_rejected,
        count(*) filter (where is_unmatched) as lines_unmatched,
        count(*) filter (where not is_unmatched) as lines_without_consent
    from lines
    where is_pruned
    group by feed, part_id
),

-- Those of whom a snapshot keeps no line.
lost_users as (
    select max(part_id) as part_id
    from lines
    where is_snapshot and user_key is not null
    group by delivery_id, user_key
    having bool_and(is_pruned)
),

user_counts as (
    select part_id, count(*) as user_count from lost_users
    group by part_id
),

sealed as (
    select parts.feed, parts.part_id
    from {{ ref('int_aged_parts') }} as parts
    left join counts on parts.part_id = counts.part_id
    where parts.is_old
    qualify bool_or(counts.lines_accepted > 0) over (partition by parts.feed)
)

select
    coalesce(counts.feed, sealed.feed) as feed,
    coalesce(counts.part_id, sealed.part_id) as part_id,
    counts.line_numbers,
    coalesce(counts.lines_accepted, 0) as lines_accepted,
    coalesce(counts.lines_rejected, 0) as lines_rejected,
    coalesce(counts.lines_unmatched, 0) as lines_unmatched,
    coalesce(counts.lines_without_consent, 0) as lines_without_consent,
    coalesce(user_counts.user_count, 0) as user_count,
    sealed.part_id is not null as is_sealed
from counts
full join sealed on counts.part_id = sealed.part_id
left join user_counts on counts.part_id = user_counts.part_id
