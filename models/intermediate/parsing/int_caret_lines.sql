-- One row per new caret line, ID^name:value;name:value,value, as an id and fields.
-- macros/caret_grammar.sql has the patterns. Only text that holds a quote is split by them: string_split is faster.

{{ config(materialized='view') }}

with lines as (
    select
        content_key,
        part_id,
        excess,
        line,
        split_part(line, '^', 1) as id_text,
        substr(line, strpos(line, '^') + 1) as body,
        {{ is_shaped('line', literal(caret_pattern('line'))) }} as is_well_formed
    from {{ ref('int_new_lines') }}
    where format = 'caret'
),

pairs as (
    select
        *,
        case
            when not is_well_formed or excess is not null then []
            when contains(body, '"') then {{ regex_captures('body', caret_pattern('pair')) }}
            else list_filter(string_split(body, ';'), lambda pair: contains(pair, ':'))
        end as pairs
    from lines
),

-- A name ends at the first colon of its pair.
names_and_texts as (
    select
        *,
        [{{ trimmed('name') }} for name in [split_part(pair, ':', 1) for pair in pairs]] as names,
        [
            case
                when contains(text, '"') then {{ regex_captures("',' || text", caret_pattern('value_after_comma')) }}
                else string_split(text, ',')
            end
            for text in [substr(pair, strpos(pair, ':') + 1) for pair in pairs]
        ] as texts
    from pairs
),

split_values as (
    select
        *,
        list_sort(flatten([
            [
                {
                    'field': lower(names[place]),
                    'value': {{ unquoted('text') }},
                    'value_type': 'string',
                    'name': names[place],
                    'places': {{ no_places() }}
                }
                for text in texts[place]
            ]
            for place in generate_series(1, len(names))
        ])) as entries
    from names_and_texts
)

select
    content_key,
    part_id,
    excess,
    len(pairs) as field_count,
    case when contains(line, '^') and not contains(id_text, '"') then {{ trimmed('id_text') }} end as caret_id,
    -- Entries are sorted, empty ones last. A repeated value counts once, and an empty one only if it stands alone.
    [
        entries[place] for place in generate_series(1, len(entries))
        if (
            place = 1
            or entries[place].field <> entries[place - 1].field
            or entries[place].value <> entries[place - 1].value
        )
    ] as fields,
    case when not is_well_formed then {{ caret_fault('line', 'id_text', 'body') }} end as fault
from split_values
