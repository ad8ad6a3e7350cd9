{# Whether the session that reads a view has opened the warehouse read-only. #}
{% macro is_only_reading() -%}
    {{ return(adapter.dispatch('is_only_reading', 'firstparty')()) }}
{%- endmacro %}

{% macro default__is_only_reading() -%}
    current_setting('access_mode') = 'read_only'
{%- endmacro %}

{# Whether stored rows can be updated and deleted. If not, each build starts afresh, and nobody can be erased. #}
{% macro can_change_rows() -%}
    {{ return(adapter.dispatch('can_change_rows', 'firstparty')()) }}
{%- endmacro %}

{% macro default__can_change_rows() -%}
    {{ return(true) }}
{%- endmacro %}

{# Records how the run ended. `results` are dbt's. #}
{% macro end_run(status, results) -%}
    {{ return(adapter.dispatch('end_run', 'firstparty')(status, results)) }}
{%- endmacro %}

{% macro default__end_run(status, results) -%}
    update raw.runs set finished_at = cast(now() as timestamp), status = '{{ status }}'
    where invocation_id = '{{ invocation_id }}'
{%- endmacro %}
