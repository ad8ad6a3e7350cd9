{#
    A list made from another: each('entry in fields', 'entry.name', where='entry.value is not null').
    Without the second argument it keeps the items. A long one may be the body of a `call` block.
#}
{% macro each(item_in_list, result=none, where=none) -%}
    {%- set item, list = item_in_list.split(' in ', 1) -%}
    {{ adapter.dispatch('each', 'firstparty')(item, list, caller() | trim if caller else result or item, where) }}
{%- endmacro %}

{% macro default__each(item, list, result, where) -%}
    {%- if where and result == item -%}
        list_filter({{ list }}, lambda {{ item }}: {{ where }})
    {%- else -%}
        [{{ result }} for {{ item }} in {{ list }}{{ ' if ' ~ where if where }}]
    {%- endif -%}
{%- endmacro %}

{# What is left when `next`, an expression of so_far and item, has been applied to each item, from `first` on. #}
{% macro fold(list, first, next) -%}
    {{ return(adapter.dispatch('fold', 'firstparty')(list, first, next)) }}
{%- endmacro %}

{% macro default__fold(list, first, next) -%}
    list_reduce({{ list }}, lambda so_far, item: {{ next }}, {{ first }})
{%- endmacro %}

{# A list of its arguments. #}
{% macro list_of() -%}
    {{ return(adapter.dispatch('list_of', 'firstparty')(varargs)) }}
{%- endmacro %}

{% macro default__list_of(items) -%}
    [{{ items | join(', ') }}]
{%- endmacro %}

{# A struct of its named arguments. #}
{% macro struct_of() -%}
    {{ return(adapter.dispatch('struct_of', 'firstparty')(kwargs)) }}
{%- endmacro %}

{% macro default__struct_of(members) -%}
    { {% for name, value in members.items() %}'{{ name }}': {{ value }}{{ ', ' if not loop.last }}{% endfor %} }
{%- endmacro %}

{# Counted from 1, or from -1 at the end. Null if there is none. #}
{% macro item_at(list, position) -%}
    {{ return(adapter.dispatch('item_at', 'firstparty')(list, position)) }}
{%- endmacro %}

{% macro default__item_at(list, position) -%}
    ({{ list }})[{{ position }}]
{%- endmacro %}

{# The list 1, 2 and so on, up to the length of a list. #}
{% macro positions_in(list) -%}
    {{ generate_series(1, len(list)) }}
{%- endmacro %}

{# Two columns of a select, which gets a row per item: the item, and its position from 1. #}
{% macro unnest_numbered(list, item, position) -%}
    {{ return(adapter.dispatch('unnest_numbered', 'firstparty')(list, item, position)) }}
{%- endmacro %}

{% macro default__unnest_numbered(list, item, position) -%}
    unnest({{ list }}) as {{ item }}, generate_subscripts({{ list }}, 1) as {{ position }}
{%- endmacro %}

{# Whether two items of a list have the same key. #}
{% macro has_repeats(list, item, key) -%}
    {{ return(adapter.dispatch('has_repeats', 'firstparty')(list, item, key)) }}
{%- endmacro %}

{% macro default__has_repeats(list, item, key) -%}
    list_unique([hash({{ key }}) for {{ item }} in {{ list }}]) < len({{ list }})
{%- endmacro %}

{# An aggregate: the items as a list, in the order of a key. DuckDB's own `list(... order by)` is three times slower. #}
{% macro ordered_list(item, key) -%}
    {{ return(adapter.dispatch('ordered_list', 'firstparty')(item, key)) }}
{%- endmacro %}

{% macro default__ordered_list(item, key) -%}
    list_select(list({{ item }}), list_grade_up(list({{ key }})))
{%- endmacro %}

{# An aggregate: the texts, joined in order. #}
{% macro string_agg(text, separator, order_by) -%}
    {{ return(adapter.dispatch('string_agg', 'firstparty')(text, separator, order_by)) }}
{%- endmacro %}

{% macro default__string_agg(text, separator, order_by) -%}
    string_agg({{ text }}, {{ separator }} order by {{ order_by }})
{%- endmacro %}
