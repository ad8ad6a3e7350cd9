-- One row per shared line of an imported delivery, but for those of a middle delivery that differ from neither side.

with whole_parts as (
    select parts.part_id
    from {{ ref('int_imported_parts') }} as parts
    anti join {{ ref('int_middle_parts') }} as middle_parts on parts.part_id = middle_parts.part_id
),

lines as (
    select lines.* from {{ source('raw', 'shared_lines') }} as lines
    semi join whole_parts on lines.part_id = whole_parts.part_id

    union all

    select distinct lines.part_id, lines.line_number, lines.text_id
    from {{ ref('int_differing_lines') }} as lines
    semi join {{ ref('int_middle_parts') }} as middle_parts on lines.part_id = middle_parts.part_id
    where lines.text_id is not null
),

-- Only the mode `changes` asks what the delivery before said.
followers as (
    select pair_key, part_id from {{ ref('int_compared_parts') }}
    where is_later and mode = 'changes'
),

news as (
    select lines.part_id, lines.line_number
    from {{ ref('int_differing_lines') }} as lines
    semi join followers on lines.pair_key = followers.pair_key and lines.part_id = followers.part_id
)

select lines.*, followers.part_id is not null and news.part_id is null as is_repeat
from lines
left join followers on lines.part_id = followers.part_id
left join news on lines.part_id = news.part_id and lines.line_number = news.line_number
