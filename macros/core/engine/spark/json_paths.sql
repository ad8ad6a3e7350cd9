{% macro spark__json_schema(members) -%}
    {{ members }}
{%- endmacro %}

{# get_json_object gives the text 'null' for a null too. #}
{% macro spark__json_text(document, path) -%}
    nullif(get_json_object({{ document }}, {{ path }}), if(
        variant_get(parse_json({{ document }}), {{ path }}, 'string') is null, 'null', null
    ))
{%- endmacro %}
