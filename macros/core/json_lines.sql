{# The field entry of a leaf, which has a path, a json_type and a text. #}
{% macro json_entry(leaf, places=none) -%}
    {%- set value_type -%}
        case
            when {{ leaf }}.json_type = 'boolean' then 'bool'
            when {{ leaf }}.json_type <> 'number' then 'string'
            when contains({{ leaf }}.text, '.') or contains({{ leaf }}.text, 'e') then 'float'
            when try_cast({{ leaf }}.text as bigint) is not null then 'integer'
            else 'string' {#- such as a 23-digit id #}
        end
    {%- endset -%}
    {{ field_entry(json_name(leaf), trimmed(leaf ~ '.text'), value_type, places) }}
{%- endmacro %}

{% macro json_name(leaf) -%}
    coalesce(nullif({{ field_name(leaf ~ '.path') }}, ''), 'unnamed')
{%- endmacro %}


{% macro json_string_pattern() -%}
    {{ return('"(?:[^"\\\\]|\\\\.)*"') }}
{%- endmacro %}


{# Whether JSON text nests more levels than allowed. Told from its brackets, because flattening such text is slow. #}
{% macro is_nested_deeper(text, max_depth) -%}
    {%- set brackets = regex_remove(text, json_string_pattern() ~ '|[^\\[\\]{}"]+|"') -%}
    {%- set shallow = '(?:[\\[{]' * max_depth ~ '[\\]}])*' * max_depth -%}
    {%- set without_openers -%} replace(replace({{ text }}, '[', ''), '{', '') {%- endset -%}
    case
        when not {{ is_json(text) }} then false
        when {{ strlen(text) }} - {{ strlen(without_openers) }} <= {{ max_depth }} then false
        else not {{ is_shaped(brackets, literal(shallow)) }}
    end
{%- endmacro %}


{# The scalar members that open a broken JSON object, as a whole object. Null if there are none. #}
{% macro leading_members(text) -%}
    {%- set string = json_string_pattern() -%}
    {%- set members = '^(\\s*\\{(?:\\s*' ~ string ~ '\\s*:\\s*(?:' ~ string ~ '\\s*,?|[\\w.+-]+\\s*[,}]))+)' -%}
    {%- set object -%} trim(trailing ',}' from {{ item_at(regex_captures(text, members), 1) }}) || '}' {%- endset -%}
    case when {{ is_json(object) }} then {{ object }} end
{%- endmacro %}


{# A JSON number as a spreadsheet rounds one of over 10 digits: 7.41235E+12. #}
{% macro rounded_number_pattern() -%}
    {{ return('[:,\\[]\\s*(-?\\d(?:\\.\\d+[eE]\\+?|[eE]\\+)0?[1-9]\\d+)') }}
{%- endmacro %}

{# The JSON readers write such a number out, and 7412350000000 would pass for a whole id. #}
{% macro with_exponent_as_written(entry, line) -%}
    {%- set spellings = each(
        'number in ' ~ regex_captures(line, rounded_number_pattern()),
        where='try_cast(number as double) = try_cast(' ~ entry ~ '.value as double)'
    ) -%}
    {%- set value -%}
        coalesce(case when {{ entry }}.value_type = 'float' then {{ item_at(spellings, 1) }} end, {{ entry }}.value)
    {%- endset -%}
    {{ field_entry(entry ~ '.name', value, entry ~ '.value_type', entry ~ '.places') }}
{%- endmacro %}
