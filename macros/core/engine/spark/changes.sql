{% macro spark__set_aside(name, query) -%}
    {%- do adapter.lake().set_aside(name, query) if is_on_a_lake() -%}
{%- endmacro %}

{% macro spark__insert_into(relation, query) -%}
    {%- do adapter.lake().insert(relation | string, query) if is_on_a_lake() -%}
{%- endmacro %}

{% macro spark__delete_from(relation, condition) -%}
    {%- do adapter.lake().delete(relation | string, condition) if is_on_a_lake() -%}
{%- endmacro %}

{% macro spark__lasting_table(schema, name) -%}
    {{ return(is_on_a_lake() and adapter.lake().has(schema ~ '.' ~ name) and schema ~ '.' ~ name) }}
{%- endmacro %}
