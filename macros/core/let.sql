{# The body of the `call` block, in which `name` stands for the value. That is written, and worked out, once. #}
{% macro let(name, value) -%}
    {{ item_at(each(name ~ ' in ' ~ list_of(value), caller() | trim), 1) }}
{%- endmacro %}
