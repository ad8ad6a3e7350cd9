{# Schemas are called `staging` and `intermediate`, without dbt's usual prefix. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ custom_schema_name or target.schema }}
{%- endmacro %}


{# DuckDB names a database after its file. Views leave that name out, so they still work in a renamed backup. #}
{% macro ref() -%}
    {{ return(builtins.ref(*varargs, **kwargs).include(database=false)) }}
{%- endmacro %}


{% macro source(source_name, table_name) -%}
    {% set relation = builtins.source(source_name, table_name) %}
    {{ return(relation.include(database=relation.database not in (target.database, none))) }}
{%- endmacro %}
