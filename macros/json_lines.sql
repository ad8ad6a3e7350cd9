{% macro json_string_pattern() -%}
    {{ return('"(?:[^"\\\\]|\\\\.)*"') }}
{%- endmacro %}


{# Whether JSON text nests more levels than allowed. Told from its brackets, because flattening such text is slow. #}
{% macro is_nested_deeper(text, max_depth) -%}
    {%- set brackets = regex_remove(text, json_string_pattern() ~ '|[^\\[\\]{}"]+|"') -%}
    {%- set shallow = '(?:[\\[{]' * max_depth ~ '[\\]}])*' * max_depth -%}
    case
        when not json_valid({{ text }}) then false
        when strlen({{ text }}) - strlen(replace(replace({{ text }}, '[', ''), '{', '')) <= {{ max_depth }} then false
        else not {{ is_shaped(brackets, literal(shallow)) }}
    end
{%- endmacro %}


{# The scalar members that open a broken JSON object, as a whole object. Null if there are none. #}
{% macro leading_members(text) -%}
    {%- set string = json_string_pattern() -%}
    {%- set members = '^(\\s*\\{(?:\\s*' ~ string ~ '\\s*:\\s*(?:' ~ string ~ '\\s*,?|[\\w.+-]+\\s*[,}]))+)' -%}
    try_cast(rtrim(list_first({{ regex_captures(text, members) }}), ',}') || '}' as json)
{%- endmacro %}
