{# False before the first build, in a unit test, or under --no-introspect. #}
{% macro is_built(relation) -%}
    {{ return(execute and flags.INTROSPECT is not false and relation.schema and load_relation(relation)) }}
{%- endmacro %}


{# The rows of a query of the relation, where data decides the shape of SQL. #}
{% macro rows_of(relation, query) -%}
    {{ return(run_query(query).rows if is_built(relation) else []) }}
{%- endmacro %}


{# `false` if the relation is known to have no such row. The engine then skips all that the condition guards. #}
{% macro may_have_rows(relation, where='true') -%}
    {%- set query = 'select 1 from ' ~ relation ~ ' where ' ~ where ~ ' limit 1' -%}
    {{ 'false' if is_built(relation) and not rows_of(relation, query) else 'true' }}
{%- endmacro %}
