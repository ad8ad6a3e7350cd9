{# A table of (row_key, column_name, value), with the filled cells of a table whose columns are not known, as text. #}
{% macro cells_of(relation, key) -%}
    {{ return(adapter.dispatch('cells_of', 'firstparty')(relation, key)) }}
{%- endmacro %}

{% macro default__cells_of(relation, key) -%}
    (
        {#- Names are trimmed, so no column of the table starts with a space. #}
        select " key" as row_key, column_name, value
        from (select {{ key }} as " key", cast(columns(*) as varchar) from {{ relation }})
        unpivot (value for column_name in (columns(* exclude " key")))
    )
{%- endmacro %}
