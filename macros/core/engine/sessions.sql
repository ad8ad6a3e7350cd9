{# Whether the session that reads a view has opened the warehouse read-only. #}
{% macro is_only_reading() -%}
    {{ "current_setting('access_mode') = 'read_only'" if target.type == 'duckdb' else 'false' }}
{%- endmacro %}

{# A variable that the session which reads a view has set, or null. #}
{% macro session_text(name) -%}
    cast({{ "getvariable('" ~ name ~ "')" if target.type == 'duckdb' else 'null' }} as string)
{%- endmacro %}
