{# Any text as a SQL string, or null. #}
{% macro literal(text) -%}
    {{ return(adapter.dispatch('literal', 'firstparty')(text)) }}
{%- endmacro %}

{% macro default__literal(text) -%}
    {{ 'null' if text is none else "'" ~ text | string | replace("'", "''") | replace('\x00', "' || chr(0) || '") ~ "'" }}
{%- endmacro %}


{# Any text as a column name. #}
{% macro identifier(name) -%}
    {{ return(adapter.dispatch('identifier', 'firstparty')(name)) }}
{%- endmacro %}

{% macro default__identifier(name) -%}
    "{{ name | replace('"', '""') }}"
{%- endmacro %}
