-- One row per new caret line, ID^name:value;name:value,value, as an id and fields.
-- macros/core/caret_grammar.sql has the patterns. Most lines are plain, and split reads those faster.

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
        substr(line, instr(line, '^') + 1) as body,
        excess is null and {{ is_shaped('line', literal(caret_pattern('plain_line'))) }} as is_plain,
        case when is_plain then true else {{ is_shaped('line', literal(caret_pattern('line'))) }} end as is_well_formed
    from {{ ref('int_new_lines') }}
    where format = 'caret'
),

pairs as (
    select
        *,
        case
            when is_plain then split(body, ';')
            when not is_well_formed or excess is not null then {{ list_of() }}
            when contains(body, '"') then {{ regex_captures('body', caret_pattern('pair')) }}
            else {{ each("pair in split(body, ';')", where="contains(pair, ':')") }}
        end as pairs
    from lines
),

named_texts as (
    select
        *,
        {{ each('pair in pairs', struct_of(
            name=caret_name('pair', 'is_plain'), text="substr(pair, instr(pair, ':') + 1)"
        )) }} as attributes
    from pairs
),

entries as (
    select
        *,
        flatten({{ each(
            'attribute in attributes',
            each('text in ' ~ caret_values('attribute.text', 'is_plain'), field_entry('attribute.name', 'text'))
        ) }}) as entries,
        {{ has_repeats('attributes', 'attribute', key=lower('attribute.name')) }} as repeats_a_name
    from named_texts
),

sorted_entries as (
    select
        *,
        case
            when repeats_a_name then array_sort({{ each(
                'entry in entries', struct_of(field='entry.field', is_empty='entry.value is null', entry='entry')
            ) }})
        end as sorted
    from entries
)

select
    content_key,
    part_id,
    feed,
    line_length,
    excess,
    cardinality(pairs) as field_count,
    case when contains(line, '^') and not contains(id_text, '"') then {{ trimmed('id_text') }} end as caret_id,
    {% set this_one, last_one = item_at('sorted', 'place') ~ '.entry', item_at('sorted', 'place - 1') ~ '.entry' -%}
    {% set is_new -%}
        place = 1 or {{ this_one }}.field <> {{ last_one }}.field or {{ this_one }}.value <> {{ last_one }}.value
    {%- endset -%}
    -- Sorted, the empty values of a name come last. One counts only if it stands alone, and any other counts once.
    case
        when not repeats_a_name then entries
        else {{ each('place in ' ~ positions_in('sorted'), this_one, where=is_new) }}
    end as fields,
    case when not is_well_formed then {{ caret_fault('line', 'id_text', 'body') }} end as fault
from sorted_entries
