{# Whether the session that reads a view has opened the warehouse read-only. #}
{% macro is_only_reading() -%}
    {{ return(adapter.dispatch('is_only_reading', 'firstparty')()) }}
{%- endmacro %}

{% macro default__is_only_reading() -%}
    current_setting('access_mode') = 'read_only'
{%- endmacro %}
