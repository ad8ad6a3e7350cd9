-- One row per pair of deliveries and line in either whose user they differ on, in more than attributes that a later
-- line replaces. A row without a line marks the pair as done.

{{ config(
    materialized='stored',
    meta={'work': 'deliveries'},
    pre_hook="{{ forget_other_deliveries('pair_key', ref('int_compared_parts')) }}"
) }}

with parts as (
    select parts.* from {{ ref('int_compared_parts') }} as parts
    {{ unless_stored('parts', 'pair_key') }}
),

lines as {{ materialized(false) }} (
    select
        parts.pair_key, parts.is_later, records.part_id, records.line_number, records.text_id, records.content_key,
        -- Only the mode `changes` has a meaning_key, and there each line is compared by itself.
        coalesce(records.meaning_key, records.user_key, records.content_key) as subject_key,
        records.text_id is null or not records.is_accepted as always_counts
    from {{ ref('int_records') }} as records
    -- This lets Spark pass over the other deliveries.
    semi join parts as wanted on records.part_id = wanted.part_id
    inner join parts on records.part_id = parts.part_id
),

suspects as (
    select pair_key, subject_key
    from lines
    group by pair_key, subject_key
    having min(is_later) = max(is_later) or min(text_id) <> max(text_id) or bool_or(always_counts)
),

suspect_lines as {{ materialized() }} (
    select lines.* from lines
    semi join suspects on lines.pair_key = suspects.pair_key and lines.subject_key = suspects.subject_key
),

claims as (
    select
        suspect_lines.*,
        to_json((contents.ids, contents.respelled_ids, contents.is_deleted, contents.updated_at, contents.meaning_key))
            as claim
    from suspect_lines
    inner join {{ ref('int_contents') }} as contents on suspect_lines.content_key = contents.content_key
),

differing as (
    select pair_key, subject_key
    from claims
    group by pair_key, subject_key
    having min(is_later) = max(is_later) or min(claim) <> max(claim) or bool_or(always_counts)
)

select
    lines.pair_key, {{ work_key('deliveries') }} as work_key, lines.part_id, lines.line_number, lines.text_id
from suspect_lines as lines
semi join differing on lines.pair_key = differing.pair_key and lines.subject_key = differing.subject_key

union all

select distinct
    pair_key, {{ work_key('deliveries') }} as work_key, null as part_id, null as line_number, null as text_id
from parts
