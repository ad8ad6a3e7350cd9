-- One row per new caret line, ID^name:value;name:value,value, as an id and fields.
-- macros/caret_grammar.sql has the patterns. Most lines are plain, and string_split reads those faster.

{{ config(materialized='view') }}

with lines as (
    select
        content_key,
        part_id,
        feed,
        line_length,
        excess,
        line,
        split_part(line, '^', 1) as id_text,
        substr(line, strpos(line, '^') + 1) as body,
        excess is null and {{ is_shaped('line', literal(caret_pattern('plain_line'))) }} as is_plain,
        case when is_plain then true else {{ is_shaped('line', literal(caret_pattern('line'))) }} end as is_well_formed
    from {{ ref('int_new_lines') }}
    where format = 'caret'
),

pairs as (
    select
        *,
        case
            when is_plain then string_split(body, ';')
            when not is_well_formed or excess is not null then []
            when contains(body, '"') then {{ regex_captures('body', caret_pattern('pair')) }}
            else list_filter(string_split(body, ';'), lambda pair: contains(pair, ':'))
        end as pairs
    from lines
),

named_texts as (
    select
        *,
        [
            { 'name': {{ caret_name('pair', 'is_plain') }}, 'text': substr(pair, strpos(pair, ':') + 1) }
            for pair in pairs
        ] as attributes
    from pairs
),

entries as (
    select
        *,
        flatten([
            [{{ field_entry('attribute.name', 'text') }} for text in {{ caret_values('attribute.text', 'is_plain') }}]
            for attribute in attributes
        ]) as entries,
        list_unique([hash(lower(attribute.name)) for attribute in attributes]) < len(attributes) as repeats_a_name
    from named_texts
),

sorted_entries as (
    select *, case when repeats_a_name then list_sort(entries) end as sorted
    from entries
)

select
    content_key,
    part_id,
    feed,
    line_length,
    excess,
    len(pairs) as field_count,
    case when contains(line, '^') and not contains(id_text, '"') then {{ trimmed('id_text') }} end as caret_id,
    -- Sorted, the empty values of a name come last. One counts only if it stands alone, and any other counts once.
    case
        when not repeats_a_name then entries
        else [
            sorted[place] for place in generate_series(1, len(sorted))
            if (
                place = 1
                or sorted[place].field <> sorted[place - 1].field
                or sorted[place].value <> sorted[place - 1].value
            )
        ]
    end as fields,
    case when not is_well_formed then {{ caret_fault('line', 'id_text', 'body') }} end as fault
from sorted_entries
