{# What stands at a path of JSON text, as text. The path is a SQL expression: '$.sources[0].uri'. #}
{% macro json_text(document, path) -%}
    {{ return(adapter.dispatch('json_text', 'firstparty')(document, path)) }}
{%- endmacro %}

{% macro default__json_text(document, path) -%}
    ({{ document }} ->> ({{ path }}))
{%- endmacro %}

{# The same for a path with one *, as a list. Here the path is plain text: $.ids.* or $.sources[*].uri. #}
{% macro json_texts(document, path) -%}
    {{ return(adapter.dispatch('json_texts', 'firstparty')(document, path)) }}
{%- endmacro %}

{% macro default__json_texts(document, path) -%}
    ({{ document }} ->> {{ literal(path) }})
{%- endmacro %}

{# The names in the object at such a path, as a list. #}
{% macro json_names(document, path) -%}
    {{ return(adapter.dispatch('json_names', 'firstparty')(document, path)) }}
{%- endmacro %}

{% macro default__json_names(document, path) -%}
    json_keys({{ document }}, {{ literal(path) }})
{%- endmacro %}
