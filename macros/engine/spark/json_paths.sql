{# get_json_object gives the text 'null' for a null too. #}
{% macro spark__json_text(document, path) -%}
    nullif(get_json_object({{ document }}, {{ path }}), if(
        variant_get(parse_json({{ document }}), {{ path }}, 'string') is null, 'null', null
    ))
{%- endmacro %}

{% macro spark__json_texts(document, path) -%}
    {%- set parent, wildcard, rest = modules.re.split('(\\[\\*\\]|\\.\\*)', path) -%}
    {%- set type = 'array<string>' if wildcard == '[*]' else 'map<string, string>' -%}
    {%- set parsed = 'from_json(get_json_object(' ~ document ~ ', ' ~ literal(parent) ~ '), ' ~ literal(type) ~ ')' -%}
    {%- set children = parsed if wildcard == '[*]' else 'map_values(' ~ parsed ~ ')' -%}
    coalesce({{ each('child in ' ~ children, json_text('child', literal('$' ~ rest)) if rest) }}, array())
{%- endmacro %}

{% macro spark__json_names(document, path) -%}
    json_object_keys(get_json_object({{ document }}, {{ literal(path) }}))
{%- endmacro %}
