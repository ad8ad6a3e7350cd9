{# The time that reports count back from: the var `as_of`, else the start of the latest run. #}
{% macro as_of() -%}
    coalesce(
        cast(cast({{ literal(var('as_of', none)) }} as {{ sql_type('timestamptz') }}) as timestamp),
        (select started_at from {{ ref('landing') }})
    )
{%- endmacro %}


{# Closes the run that the landing model opened. A failed test asks for attention, but the run did complete. #}
{% macro finish_run(results) -%}
    {% if results | selectattr('node.name', 'eq', 'landing') | selectattr('status', 'eq', 'success') | list %}
        {% set unbuilt = results | selectattr('node.resource_type', 'eq', 'model') | rejectattr('status', 'eq', 'success') %}
        {{ end_run('failed' if unbuilt | list else 'completed', results) }}
    {% endif %}
{%- endmacro %}
