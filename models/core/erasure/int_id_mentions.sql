-- One row per landed line and text in it that is an erased id. int_erasures removes the rows once it has used them.
-- Only hashes of the ids are known, so each line is cut into words and cells, and those are hashed.

with lines as (
    select
        suspects.record_id,
        suspects.line,
        id_lines.text_hashes,
        if(id_lines.record_id is null or suspects.is_malformed, suspects.standing, 'has_the_id') as standing
    from {{ ref('int_suspect_lines') }} as suspects
    left join {{ ref('int_erased_id_lines') }} as id_lines on suspects.record_id = id_lines.record_id
),

texts as (
    select
        record_id,
        standing,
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
    select *, unnest([plain_text, case when contains(plain_text, '@') then sha256(plain_text) end]) as spelling
    from candidates
)

select spellings.record_id, spellings.standing, spellings.text
from spellings
semi join {{ ref('int_erased_ids') }} as erased on {{ erased_hash('spellings.spelling') }} = erased.text_hash
where spellings.spelling is not null
group by spellings.record_id, spellings.standing, spellings.text
-- Where a short id stands twice in another's line, nothing tells which of the two is the id.
having spellings.standing = 'malformed' or {{ is_distinctive('spellings.text') }} or count(*) = 1
