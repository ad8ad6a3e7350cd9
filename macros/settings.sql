{# A setting of a feed or a link, as text, from the JSON in the column `settings`. #}
{% macro setting(name) -%}
    {{ json_text('settings', literal('$.' ~ name)) }}
{%- endmacro %}

{# The settings at a path with a *, as a list. #}
{% macro setting_list(path) -%}
    {{ json_texts('settings', '$.' ~ path) }}
{%- endmacro %}
