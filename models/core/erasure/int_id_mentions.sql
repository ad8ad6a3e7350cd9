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
        explode(
            case
                when standing <> 'of_another' then {{ words_and_cells('line') }}
                when {{ regex_finds('line', unmistakable_pattern()) }} then {{ words_of('line') }}
            end
        ) as text
    from lines
),

-- A short number may as well be a quantity, so the less a line is suspected, the more a text must look like an id.
candidates as (
    select *, {{ lower(unescaped('text')) }} as plain_text
    from texts
    where
        standing = 'malformed'
        or (standing = 'unowned' and {{ is_distinctive('text') }})
        or (standing = 'has_the_id' and array_contains(text_hashes, {{ erased_hash(lower('text')) }}))
        or {{ regex_finds('text', unmistakable_pattern()) }}
),

readings as (
    select
        *,
        case when contains(plain_text, '@') then {{ sha256('plain_text') }} end as as_address,
        {{ plain_id('plain_text') }} as as_id,
        case
            when plain_text like '+%' or plain_text like '00%'
                then {{ regex_replace(regex_remove('plain_text', '\\(0\\)|[\\s./()-]'), '^00', '+') }}
        end as as_phone
    from candidates
),

spellings as (
    select *, explode({{ list_distinct(list_of('plain_text', 'as_address', 'as_id', 'as_phone')) }}) as spelling
    from readings
),

erased as (
    select explode(text_hashes) as text_hash from {{ ref('int_erased_ids') }}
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
odd_ids as (
    select *, explode({{ each('one in delivered_values', where='not ' ~ is_a_word('one')) }}) as odd_id
    from lines
    where standing = 'has_the_id'
),

delivered as (
    select *, {{ list_of(
        'odd_id', "replace(odd_id, '\"', '\"\"')",
        regex_remove('cast(to_json(' ~ list_of('odd_id') ~ ') as string)', '^\\["|"\\]$')
    ) }} as writings
    from odd_ids
),

mentions as {{ materialized() }} (
    select * from found
    union
    select record_id, text_id, standing, best_id_value, explode(writings) as text
    from delivered
    where array_contains({{ each('writing in writings', 'contains(line, writing)') }}, true)
),

mentioning_lines as (
    select * {{ exclude('text_id') }} from mentions
    where text_id is null

    union all

    select
        {{ line_order('lines.part_id', 'lines.line_number') }} as record_id,
        mentions.* {{ exclude('record_id, text_id') }}
    from {{ source('raw', 'shared_lines') }} as lines
    inner join mentions on lines.text_id = mentions.text_id
    where {{ may_have_rows(ref('int_erased_ids')) }}
)

select record_id, standing, text, {{ lower('text') }} = {{ lower('best_id_value') }} as is_best_id
from mentioning_lines
