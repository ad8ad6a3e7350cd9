{# An aggregate: the items as a list, in the order of a key. DuckDB's own `list(... order by)` is three times slower. #}
{% macro ordered_list(item, key) -%}
    {{ return(adapter.dispatch('ordered_list', 'firstparty')(item, key)) }}
{%- endmacro %}

{% macro default__ordered_list(item, key) -%}
    list_select(list({{ item }}), list_grade_up(list({{ key }})))
{%- endmacro %}
