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
