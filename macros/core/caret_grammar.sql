{#
    The caret format, ID^name:value;name:value,value, as regular expressions.
    A value that starts with a quote runs to its closing quote, and "" inside it is one quote.
    Any other quote is plain text.
    A plain line has nothing to trim or respell, nothing empty, and quotes only around all of a pair's text, with no ;
    in them.
#}
{% macro caret_pattern(piece) -%}
    {%- set space = '[\\s\\p{Zs}]*' -%}
    {%- set unclosed = space ~ '"(?:[^"]|"")*' -%}
    {%- set quoted = unclosed ~ '"' ~ space -%}
    {%- set plain = space ~ '(?:[^\\s\\p{Zs}",;^][^,;^]*)?' -%}
    {%- set value = '(?:' ~ quoted ~ '|' ~ plain ~ ')' -%}
    {%- set name = space ~ '[^\\s\\p{Zs}:;^][^:;^]*' -%}
    {%- set pair = name ~ ':' ~ value ~ '(?:,' ~ value ~ ')*' -%}
    {%- set good_pairs = '(?:(?:' ~ pair ~ '|' ~ space ~ ');)*' -%}
    {%- set edge = '[^\\s\\p{Zs}",;^]' -%}
    {%- set word = edge ~ '(?:[^",;^]*' ~ edge ~ ')?' -%}
    {%- set plain_pair = word | replace(';', ';:' ~ no_break_spaces()) ~ ':(?:"[^";]+"|' ~ word ~ '(?:,' ~ word ~ ')*)' -%}
    {{ return({
        'plain_line': '[^"^]*\\^' ~ plain_pair ~ '(?:;' ~ plain_pair ~ ')*',
        'line': '[^"^]*\\^' ~ good_pairs ~ '(?:' ~ pair ~ '|' ~ space ~ ')',
        'pair': '(' ~ pair ~ ')',
        'value_after_comma': ',(' ~ value ~ ')',
        'good_pairs': '^' ~ good_pairs,
        'good_values': '^' ~ name ~ ':(?:' ~ value ~ ',)*',
        'unclosed_quote': unclosed,
        'text_after_quote': quoted ~ '[^\\s\\p{Zs}^].*',
    }[piece]) }}
{%- endmacro %}


{# A caret value without its quotes, or trimmed if it has none. Null if it is empty. #}
{% macro unquoted(text) -%}
    case
        when contains({{ text }}, '"') and {{ trimmed(text) }} like '"%'
            then nullif(replace({{ regex_remove(trimmed(text), '^"|"$') }}, '""', '"'), '')
        else {{ trimmed(text) }}
    end
{%- endmacro %}


{# A name ends at the first colon of its pair. #}
{% macro caret_name(pair, is_plain) -%}
    {%- set name = 'left(' ~ pair ~ ', instr(' ~ pair ~ ", ':') - 1)" -%}
    {%- set respelled = regex_replace(trimmed(name), '[' ~ no_break_spaces() ~ ']', ' ') -%}
    case when {{ is_plain }} then {{ name }} else {{ respelled }} end
{%- endmacro %}


{# The values in the text after a name: sorted, each once, and one null if there are none. #}
{% macro caret_values(text, is_plain) -%}
    {%- set pieces -%}
        case
            when contains({{ text }}, '"') then {{ regex_captures("',' || " ~ text, caret_pattern('value_after_comma')) }}
            else split({{ text }}, ',')
        end
    {%- endset -%}
    {%- set sorted_once -%}
        {%- call each('filled in ' ~ list_of(list_distinct(each('piece in ' ~ pieces, unquoted('piece'))))) -%}
            case when cardinality(filled) > 0 then array_sort(filled) else {{ list_of('null') }} end
        {%- endcall -%}
    {%- endset -%}
    case
        when not {{ is_plain }} then {{ item_at(sorted_once, 1) }}
        when {{ text }} like '"%' then {{ list_of('substr(' ~ text ~ ', 2, length(' ~ text ~ ') - 2)') }}
        when contains({{ text }}, ',') then array_sort({{ list_distinct('split(' ~ text ~ ", ',')") }})
        else {{ list_of(text) }}
    end
{%- endmacro %}


{# Why a line does not fit the grammar, told from the first pair and value that do not. #}
{% macro caret_fault(line, id_text, body) -%}
    {%- set bad_pair = regex_remove(body, caret_pattern('good_pairs')) -%}
    {%- set bad_value = regex_remove(bad_pair, caret_pattern('good_values')) -%}
    case
        when not contains({{ line }}, '^') then 'There is no ^ after the id. If no line has one, see the feed''s `format`.'
        when contains({{ id_text }}, '"') then 'The id holds a quote.'
        when {{ regex_finds(bad_pair, '^\\p{Zs}*:') }} then 'A pair has no name before its colon.'
        when {{ is_shaped(bad_pair, literal('[^:;^]*(;.*)?')) }} then 'A pair has no colon between name and value.'
        when {{ is_shaped(bad_value, literal(caret_pattern('unclosed_quote'))) }} then 'A quote is never closed.'
        when {{ is_shaped(bad_value, literal(caret_pattern('text_after_quote'))) }} then 'Text follows a closing quote.'
        else 'There is a second ^ outside quotes.'
    end
{%- endmacro %}
