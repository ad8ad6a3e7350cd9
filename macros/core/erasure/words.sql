{# What stands in another person's line in the place of an erased id. #}
{% macro erased_mark() -%}
    '(erased)'
{%- endmacro %}


{# All that raw.erased_ids keeps of an id's key or text. Warehouses hold these, so it never changes. #}
{% macro erased_hash() -%}
    {{ fingerprint("'erased'", *varargs) }}
{%- endmacro %}


{# An aggregate over the entries of an id: the person whom the first names, if any. #}
{% macro first_person_hash() -%}
    min({{ struct_of(run_id='run_id', is_nobody='person_hash is null', person_hash='person_hash') }}).person_hash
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


{% macro is_a_word(text) -%}
    {{ is_shaped(text, literal(word_pattern())) }}
{%- endmacro %}


{% macro words_of(text) -%}
    {{ regex_captures(text, '(' ~ word_pattern() ~ ')') }}
{%- endmacro %}


{# With the cells that are more than one word, for ids such as `+44 20 7946`, whatever the line's format. #}
{% macro words_and_cells(text) -%}
    {%- set cells = each('piece in ' ~ regex_captures(text, '([^,;|\\t^"]+)'), 'trim(piece)') -%}
    {{ list_concat(words_of(text), each('cell in ' ~ cells, where='not ' ~ is_a_word('cell'))) }}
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
    {%- set cells = each('cell in ' ~ texts, struct_of(place='-length(cell)', cell='cell'), where='not ' ~ is_a_word('cell')) -%}
    {%- set without_cells = fold(
        each('longest in array_sort(' ~ cells ~ ')', 'longest.cell'), text, 'replace(so_far, item, ' ~ erased_mark() ~ ')'
    ) -%}
    array_join({% call each('piece in ' ~ regex_captures(without_cells, '(?s)(' ~ word_pattern() ~ '|.)')) %}
        case when array_contains({{ texts }}, piece) then {{ erased_mark() }} else piece end
    {% endcall %}, '')
{%- endmacro %}
