{# The time that reports count back from: the var `as_of`, else the start of the latest run. #}
{% macro as_of() -%}
    coalesce(
        cast(cast({{ literal(var('as_of', none)) }} as {{ sql_type('timestamptz') }}) as timestamp),
        (select started_at from {{ ref('landing') }})
    )
{%- endmacro %}


{# The hooks of dbt_project.yml. #}
{% macro start_run() -%}
    {{ adapter.dispatch('start_run', 'firstparty')() if execute and flags.WHICH in ('build', 'run', 'seed', 'test') }}
{%- endmacro %}

{% macro finish_run(results) -%}
    {{ adapter.dispatch('finish_run', 'firstparty')(results) if results }}
{%- endmacro %}


{# The plugin refuses a selection that would store a wrong value, and records what was built from what. #}
{% macro default__start_run() -%}
    {%- do tell_plugin('start', context) -%}
    {{ duckdb_functions() }}
{%- endmacro %}

{% macro default__finish_run(results) -%}
    {%- do tell_plugin('finish', results) -%}
{%- endmacro %}

{# `store_relation` is the one way in which dbt-duckdb lets a macro call a plugin. #}
{% macro tell_plugin(step, subject) -%}
    {%- do adapter.store_relation('dbt_plugin', none, [], '', step, subject) -%}
{%- endmacro %}
