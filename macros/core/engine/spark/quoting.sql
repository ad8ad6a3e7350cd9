{# profiles.yml switches off Spark's reading of ${name} as a variable. #}
{% macro spark__literal(text) -%}
    {{ 'null' if text is none else "'" ~ text | string | replace('\\', '\\\\') | replace("'", "\\'") ~ "'" }}
{%- endmacro %}

{% macro spark__identifier(name) -%}
    `{{ name | replace('`', '``') }}`
{%- endmacro %}
