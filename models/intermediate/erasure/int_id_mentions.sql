-- One row per landed line and text in it that is an erased id. int_erasures removes the rows once it has used them.
-- Only hashes of the ids are known, so each line is cut into words and cells, and those are hashed.

with erasures as (
    select is_compacted from {{ source('raw', 'erasures') }}
),

-- While an erasure is under way every line is searched, and afterwards the new ones.
scope as (
    select bool_or(is_new) or (select not bool_and(erasures.is_compacted) from erasures) as is_erasing
    from {{ ref('int_erased_ids') }}
    having count(*) > 0
),

parts as (
    select parts.part_id
    from {{ source('raw', 'parts') }} as parts
    cross join scope
    where scope.is_erasing or parts.part_id in (select pending.part_id from {{ ref('int_pending_parts') }} as pending)
),

used_rows as (
    select distinct unnest(records.linked_ids) as record_id
    from {{ ref('int_records') }} as records
    cross join scope
),

lines as (
    select
        {{ line_order('lines.part_id', 'lines.line_number') }} as line_id,
        lines.line,
        [lower(id.id_value) for id in records.ids[2:]] as lower_ids,
        case
            when records.is_malformed then 'malformed'
            when id_lines.record_id is not null then 'has_the_id'
            -- Such as a line without a readable id, an unused linked row, or a line of a feed that is not declared.
            when used_rows.record_id is null and (records.user_key is null or records.is_filtered) then 'unowned'
            else 'of_another'
        end as standing
    from {{ source('raw', 'lines') }} as lines
    inner join parts on lines.part_id = parts.part_id
    left join {{ ref('int_records') }} as records
        on lines.part_id = records.part_id and lines.line_number = records.line_number
    left join {{ ref('int_erased_id_lines') }} as id_lines on records.record_id = id_lines.record_id
    left join used_rows on {{ line_order('lines.part_id', 'lines.line_number') }} = used_rows.record_id
),

texts as (
    select
        line_id as record_id,
        standing,
        lower_ids,
        unnest(
            case
                when standing <> 'of_another' then {{ words_and_cells('line') }}
                when {{ regex_finds('line', unmistakable_pattern()) }} then {{ words_of('line') }}
            end
        ) as text
    from lines
),

-- A short number may as well be a quantity, so the less a line is suspected, the more a text must look like an id.
candidates as (
    select
        *,
        unnest([lower(text), case when contains(text, '@') then {{ hash_email('text') }} end]) as spelling
    from texts
    where
        standing = 'malformed'
        or (standing = 'unowned' and {{ is_distinctive('text') }})
        or (standing = 'has_the_id' and list_contains(lower_ids, lower(text)))
        or {{ regex_finds('text', unmistakable_pattern()) }}
)

select candidates.record_id, candidates.standing, candidates.text
from candidates
semi join {{ ref('int_erased_ids') }} as erased on {{ erased_hash('candidates.spelling') }} = erased.text_hash
where candidates.spelling is not null
group by candidates.record_id, candidates.standing, candidates.text
having candidates.standing = 'malformed' or {{ is_distinctive('candidates.text') }} or count(*) = 1
