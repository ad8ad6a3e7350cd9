{# Where the loaders have landed. Only `firstparty`, which holds the lake's lock, sets it. #}
{% macro spark_lake() -%}
    {{ return(env_var('FIRSTPARTY_LOCKED_LAKE', '') or exceptions.raise_compiler_error(
        'On the target spark, dbt cannot land files. Build with `firstparty run --target spark`.'
    )) }}
{%- endmacro %}

{% macro spark_handed_over(name) -%}
    parquet.{{ identifier(spark_lake() ~ '/work/landed/' ~ name ~ '.parquet') }}
{%- endmacro %}

{# The loaders have run before dbt. This shows Spark the tables of `raw`, and gives the query of the model `landing`. #}
{% macro spark_landing() -%}
    {%- do run_query('create schema if not exists raw location ' ~ literal(spark_lake() ~ '/work/raw')) -%}
    {%- for table in graph.sources.values() if table.source_name == 'raw' -%}
        {%- do spark_show_raw(table.name, '*') -%}
    {%- endfor -%}
    select * from {{ spark_handed_over('landing') }}
{%- endmacro %}

{% macro spark_show_raw(name, columns) -%}
    {%- set files = identifier(spark_lake() ~ '/raw/' ~ ('lines' if name == 'own_lines' else name)) -%}
    {%- do run_query('create or replace view raw.' ~ name ~ ' as select ' ~ columns ~ ' from parquet.' ~ files) -%}
{%- endmacro %}

{% macro spark__start_run() -%}
{%- endmacro %}

{# The loaders close the run when dbt has ended. import_runs, which is stored here, is written once more to show it. #}
{% macro spark__finish_run(results) -%}
    {%- set unbuilt = results | selectattr('node.resource_type', 'eq', 'model') | rejectattr('status', 'eq', 'success') -%}
    {%- set status = 'failed' if unbuilt | list else 'completed' -%}
    {%- for result in results if result.node.name == 'import_runs' and result.status == 'success' -%}
        {%- do spark_show_raw('runs', "* except (finished_at, status), "
            ~ "if(status = 'running', localtimestamp(), finished_at) as finished_at, "
            ~ "replace(status, 'running', " ~ literal(status) ~ ") as status") -%}
        {%- set relation = api.Relation.create(schema=result.node.schema, identifier='import_runs') -%}
        {%- do spark_store(relation, result.node.compiled_code) -%}
    {%- endfor -%}
{%- endmacro %}
