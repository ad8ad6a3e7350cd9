-- One row per imported text file with accepted lines that are unmatched, or that lack consent, with their numbers.

{{ config(materialized='view') }}

with left_out as {{ materialized() }} (
    select * from {{ ref('int_left_out_lines') }}
),

left_out_texts as (
    select stand_ins.text_id, left_out.is_unmatched
    from {{ ref('int_stand_ins') }} as stand_ins
    inner join left_out on stand_ins.record_id = left_out.record_id
),

lines as (
    select part_id, is_unmatched from left_out
    where text_id is null or part_id not in (select middle.part_id from {{ ref('int_middle_parts') }} as middle)

    union all

    select lines.part_id, left_out_texts.is_unmatched
    from {{ source('raw', 'shared_lines') }} as lines
    inner join left_out_texts on lines.text_id = left_out_texts.text_id
    semi join {{ ref('int_middle_parts') }} as middle on lines.part_id = middle.part_id
),

counts as (
    select
        part_id,
        count(*) filter (where is_unmatched) as lines_unmatched,
        count(*) filter (where not is_unmatched) as lines_without_consent
    from lines
    group by part_id

    union all

    select part_id, lines_unmatched, lines_without_consent from {{ source('raw', 'pruned_parts') }}
    where lines_unmatched + lines_without_consent > 0
)

select part_id, sum(lines_unmatched) as lines_unmatched, sum(lines_without_consent) as lines_without_consent
from counts
group by part_id
