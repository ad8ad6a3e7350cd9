{# What stands in another person's line in the place of an erased id. #}
{% macro erased_mark() -%}
    '(erased)'
{%- endmacro %}


{# All that raw.erased_ids keeps of an id's key or text. Warehouses hold these, so it never changes. #}
{% macro erased_hash() -%}
    {{ fingerprint("'erased'", *varargs) }}
{%- endmacro %}


{# What raw.erased_names keeps of an order with its time. Null without one. #}
{% macro timed_order_hash(order_id, ordered_at) -%}
    case when {{ ordered_at }} is not null then {{ erased_hash(order_id, ordered_at) }} end
{%- endmacro %}


{# An email address, or letters and digits with what joins them in an id: PERSON-1, 12.5. JSON's \n is no letter. #}
{% macro word_pattern() -%}
    {%- set piece = '[\\pL\\pN_+-]+' -%}
    {%- set dotted = piece ~ '(?:\\.' ~ piece ~ ')*' -%}
    {{ return('\\\\[nrt]|' ~ piece ~ "(?:[.']" ~ piece ~ ')*(?:' ~ at_sign_pattern() ~ ')' ~ dotted ~ '|' ~ dotted) }}
{%- endmacro %}


{% macro unescaped(text) -%}
    replace(replace({{ text }}, '%40', '@'), {{ literal('\\u0040') }}, '@')
{%- endmacro %}


{% macro words_of(text) -%}
    {{ regex_captures(text, '(' ~ word_pattern() ~ ')') }}
{%- endmacro %}


{# With the cells that are more than one word, for ids such as `+44 20 7946`, whatever the line's format. #}
{% macro words_and_cells(text) -%}
    list_concat(
        {{ words_of(text) }},
        [
            cell for cell in [trim(piece) for piece in {{ regex_captures(text, '([^,;|\\t^"]+)') }}]
            if not {{ is_shaped('cell', literal(word_pattern())) }}
        ]
    )
{%- endmacro %}


{# Found in the ids that can mean nothing else, wherever they stand: email addresses, hashes and UUIDs. #}
{% macro unmistakable_pattern() -%}
    {{ return(at_sign_pattern() ~ '|[0-9A-Fa-f-]{32}') }}
{%- endmacro %}


{# Whether an id is unlikely to be some other value too, as 1001 or A1 may be. #}
{% macro is_distinctive(text) -%}
    (length({{ text }}) >= 9 or (length({{ text }}) >= 5 and {{ regex_finds(text, '\\pL') }}))
{%- endmacro %}


{# The text with the mark in the place of each of these cells, the longest first, and then of each of these words. #}
{% macro without_texts(text, texts) -%}
    {%- set without_cells -%}
        list_reduce(
            [longest.cell for longest in list_reverse_sort([
                {'size': length(cell), 'cell': cell}
                for cell in {{ texts }} if not {{ is_shaped('cell', literal(word_pattern())) }}
            ])],
            lambda so_far, cell: replace(so_far, cell, {{ erased_mark() }}),
            {{ text }}
        )
    {%- endset -%}
    array_to_string([
        case when list_contains({{ texts }}, piece) then {{ erased_mark() }} else piece end
        for piece in {{ regex_captures(without_cells, '(?s)(' ~ word_pattern() ~ '|.)') }}
    ], '')
{%- endmacro %}
