{# For the `as` of a CTE: to work it out once, or anew for each use. It changes only the speed. #}
{% macro materialized(is_materialized=true) -%}
    {{ return(adapter.dispatch('materialized', 'firstparty')(is_materialized)) }}
{%- endmacro %}

{% macro default__materialized(is_materialized) -%}
    {{ 'materialized' if is_materialized else 'not materialized' }}
{%- endmacro %}
