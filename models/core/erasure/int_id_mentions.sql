-- One row per landed line and text in it that is an erased id. int_erasures removes the rows once it has used them.
-- Only hashes of the ids are known, so each line is cut into words and cells, and those are hashed.

with lines as (
    select
        suspects.record_id,
        suspects.text_id,
        suspects.best_id_value,
        suspects.line,
        id_lines.text_hashes,
        id_lines.delivered_values,
        if(id_lines.record_id is null or suspects.is_malformed, suspects.standing, 'has_the_id') as standing
    from {{ ref('int_suspect_lines') }} as suspects
    left join {{ ref('int_erased_id_lines') }} as id_lines on suspects.record_id = id_lines.record_id
),

texts as (
    select
        record_id,
        text_id,
        standing,
        best_id_value,
        text_hashes,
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
    select *, lower({{ unescaped('text') }}) as plain_text
    from texts
    where
        standing = 'malformed'
        or (standing = 'unowned' and {{ is_distinctive('text') }})
        or (standing = 'has_the_id' and list_contains(text_hashes, {{ erased_hash('lower(text)') }}))
        or {{ regex_finds('text', unmistakable_pattern()) }}
),

spellings as (
    select
        *,
        unnest(list_distinct([
            plain_text,
            case when contains(plain_text, '@') then sha256(plain_text) end,
            {{ plain_id('plain_text') }},
            case
                when plain_text like '+%' or plain_text like '00%'
                    then regexp_replace({{ regex_remove('plain_text', '\\(0\\)|[\\s./()-]') }}, '^00', '+')
            end
        ])) as spelling
    from candidates
),

erased as (
    select unnest(text_hashes) as text_hash from {{ ref('int_erased_ids') }}
),

found as (
    select spellings.record_id, spellings.text_id, spellings.standing, spellings.best_id_value, spellings.text
    from spellings
    semi join erased on {{ erased_hash('spellings.spelling') }} = erased.text_hash
    group by spellings.record_id, spellings.text_id, spellings.standing, spellings.best_id_value, spellings.text
    -- Where a short id stands twice in another's line, nothing tells which of the two is the id.
    having
        spellings.standing = 'malformed' or {{ is_distinctive('spellings.text') }}
        or count(*) = count(distinct spellings.spelling)
),

-- An id such as ="007" is neither a word nor a cell, and CSV and JSON each write its quotes in their own way.
delivered as (
    select
        record_id,
        text_id,
        standing,
        best_id_value,
        line,
        unnest([
            [one, replace(one, '"', '""'), cast(to_json(one) as string)[2:-2]]
            for one in delivered_values if not {{ is_shaped('one', literal(word_pattern())) }}
        ]) as writings
    from lines
    where standing = 'has_the_id'
),

mentions as materialized (
    select * from found
    union
    select record_id, text_id, standing, best_id_value, unnest(writings) as text
    from delivered
    where list_bool_or([contains(line, writing) for writing in writings])
),

mentioning_lines as (
    select * exclude (text_id) from mentions
    where text_id is null

    union all

    select {{ line_order('lines.part_id', 'lines.line_number') }} as record_id, mentions.* exclude (record_id, text_id)
    from {{ source('raw', 'shared_lines') }} as lines
    inner join mentions on lines.text_id = mentions.text_id
    where {{ may_have_rows(ref('int_erased_ids')) }}
)

select record_id, standing, text, lower(text) = lower(best_id_value) as is_best_id
from mentioning_lines
