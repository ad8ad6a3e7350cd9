{# Spark's functions that DuckDB calls by another name. They are stored in the warehouse, so any client has them. #}
{% macro duckdb_functions() -%}
    create or replace macro explode(items) as unnest(items);
    create or replace macro try_element_at(items, place) as items[place];
    create or replace macro array_join(items, separator) as array_to_string(items, separator);
    create or replace macro json_object_keys(document) as json_keys(document);
    create or replace macro startswith(text, start) as starts_with(text, start);
    create or replace macro size(items) as len(items);
{%- endmacro %}


{#
    DuckDB's functions that answer otherwise on Spark, or that it lacks. Each macro is DuckDB's function of its name,
    and takes SQL expressions. spark/functions.sql has the same for Spark.
#}
{% macro function_call(name, arguments) -%}
    {{ return(adapter.dispatch('function_call', 'firstparty')(name, arguments)) }}
{%- endmacro %}

{% macro default__function_call(name, arguments) -%}
    {{ name }}({{ arguments | join(', ') }})
{%- endmacro %}

{# A long list may be the body of a `call` block. #}
{% macro unnest(list=none) -%}
    explode({{ list or caller() }})
{%- endmacro %}

{# After a *: the columns to leave out. #}
{% macro exclude() -%}
    {{ function_call('exclude', [varargs | join(', ')]) }}
{%- endmacro %}

{% macro len(list) -%}
    size({{ list }})
{%- endmacro %}

{% macro array_to_string(list, separator) -%}
    array_join({{ list }}, {{ separator }})
{%- endmacro %}

{% macro string_split(text, separator) -%}
    {{ function_call('string_split', [text, separator]) }}
{%- endmacro %}

{# A null list counts as an empty one. #}
{% macro list_concat(list, other) -%}
    {{ function_call('list_concat', [list, other]) }}
{%- endmacro %}

{# Without nulls. #}
{% macro list_distinct(list) -%}
    {{ function_call('list_distinct', [list]) }}
{%- endmacro %}

{% macro list_has_all(list, wanted) -%}
    {{ function_call('list_has_all', [list, wanted]) }}
{%- endmacro %}

{# From 1, or from -1 at the end. Both ends are included. #}
{% macro list_slice(list, first, last=-1) -%}
    {{ function_call('list_slice', [list, first, last]) }}
{%- endmacro %}

{% macro generate_series(first, last) -%}
    {{ function_call('generate_series', [first, last]) }}
{%- endmacro %}

{% macro lower(text) -%}
    {{ function_call('lower', [text]) }}
{%- endmacro %}

{% macro nfc_normalize(text) -%}
    {{ function_call('nfc_normalize', [text]) }}
{%- endmacro %}

{# In bytes. #}
{% macro strlen(text) -%}
    {{ function_call('strlen', [text]) }}
{%- endmacro %}

{% macro sha256(text) -%}
    {{ function_call('sha256', [text]) }}
{%- endmacro %}

{% macro trunc(number) -%}
    {{ function_call('trunc', [number]) }}
{%- endmacro %}

{% macro isfinite(number) -%}
    {{ function_call('isfinite', [number]) }}
{%- endmacro %}
