-- One row per shared line that this build reads. Where a text has one record for all its lines, that is only the first
-- line of each text that no build has read.

with stored as (
    {{ finished_texts(ref('int_feed_fingerprints')) }}
),

lines as (
    select lines.*, parts.shares_records
    from {{ source('raw', 'shared_lines') }} as lines
    inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
),

first_lines as (
    select
        min(lines.part_id) as part_id,
        min_by(lines.line_number, {{ line_order('lines.part_id', 'lines.line_number') }}) as line_number,
        lines.text_id
    from lines
    anti join stored on lines.text_id = stored.text_id
    where lines.shares_records
    group by lines.text_id
)

select * from first_lines

union all

select part_id, line_number, text_id from lines
where not shares_records
