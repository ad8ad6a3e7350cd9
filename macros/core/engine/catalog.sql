{# dbt's docs site takes a column's name for HTML in its search, and the names in `profiles` come from customers' files. #}
{% macro duckdb__get_catalog_columns_sql(information_schema) -%}
    select * from (
        select * replace (replace(column_name, '<', '‹') as column_name)
        from ({{ dbt.duckdb__get_catalog_columns_sql(information_schema) }})
    )
{%- endmacro %}
