{#
    The statements of a hook. For DuckDB each gives its SQL. On Spark it is carried out as it is rendered, in the same
    order. The query or the condition is the body of a `call` block.
#}

{# Keeps a query's rows under a name, for the statements that follow. #}
{% macro set_aside(name) -%}
    {{ adapter.dispatch('set_aside', 'firstparty')(name, caller()) }}
{%- endmacro %}

{% macro default__set_aside(name, query) -%}
    create or replace temporary table {{ name }} as {{ query }};
{%- endmacro %}

{# Columns go by their names. #}
{% macro insert_into(relation) -%}
    {{ adapter.dispatch('insert_into', 'firstparty')(relation, caller()) }}
{%- endmacro %}

{% macro default__insert_into(relation, query) -%}
    insert into {{ relation }} by name {{ query }};
{%- endmacro %}

{# The condition calls a row `stored`. #}
{% macro delete_from(relation) -%}
    {{ adapter.dispatch('delete_from', 'firstparty')(relation, caller()) }}
{%- endmacro %}

{% macro default__delete_from(relation, condition) -%}
    delete from {{ relation }} as stored where {{ condition }};
{%- endmacro %}

{# A table that earlier builds have filled, if there is one. #}
{% macro lasting_table(schema, name) -%}
    {{ return(adapter.dispatch('lasting_table', 'firstparty')(schema, name)) }}
{%- endmacro %}

{% macro default__lasting_table(schema, name) -%}
    {%- set relation = adapter.get_relation(this.database, schema, name) -%}
    {{ return(relation and relation.include(database=false)) }}
{%- endmacro %}
