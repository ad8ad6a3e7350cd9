{# JSON text as a struct. `names_by_type` is {DuckDB's type: the members' names, with spaces between}. #}
{% macro json_struct(document, names_by_type) -%}
    {%- set members = [] -%}
    {%- for type, names in names_by_type.items() -%}
        {%- for name in names.split() -%}
            {%- do members.append(identifier(name) ~ ' ' ~ sql_type(type)) -%}
        {%- endfor -%}
    {%- endfor -%}
    from_json({{ document }}, {{ literal(adapter.dispatch('json_schema', 'firstparty')(members | join(', '))) }})
{%- endmacro %}

{% macro default__json_schema(members) -%}
    {{ tojson('struct(' ~ members ~ ')') }}
{%- endmacro %}

{# What stands at a path of JSON text, as text. The path is a SQL expression: '$.sources[0].uri'. #}
{% macro json_text(document, path) -%}
    {{ return(adapter.dispatch('json_text', 'firstparty')(document, path)) }}
{%- endmacro %}

{% macro default__json_text(document, path) -%}
    ({{ document }} ->> ({{ path }}))
{%- endmacro %}
