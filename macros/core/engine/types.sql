{# A type by DuckDB's name for it, such as uuid, json or integer[]. #}
{% macro sql_type(name) -%}
    {{ return(adapter.dispatch('sql_type', 'firstparty')(name)) }}
{%- endmacro %}

{% macro default__sql_type(name) -%}
    {{ name }}
{%- endmacro %}

{# A double in the fewest digits that give it back: 0.5, 10000000.0, 1e+16, 1e-05. #}
{% macro float_text(number) -%}
    {{ return(adapter.dispatch('float_text', 'firstparty')(number)) }}
{%- endmacro %}

{% macro default__float_text(number) -%}
    cast({{ number }} as varchar)
{%- endmacro %}

{# Null if it overflows. #}
{% macro try_multiply(number, factor) -%}
    {{ return(adapter.dispatch('try_multiply', 'firstparty')(number, factor)) }}
{%- endmacro %}

{% macro default__try_multiply(number, factor) -%}
    try({{ number }} * {{ factor }})
{%- endmacro %}
