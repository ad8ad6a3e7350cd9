{% macro spark__each(item, list, result, where) -%}
    {%- set kept = 'filter(' ~ list ~ ', ' ~ item ~ ' -> ' ~ where ~ ')' if where else list -%}
    {{ kept if result == item else 'transform(' ~ kept ~ ', ' ~ item ~ ' -> ' ~ result ~ ')' }}
{%- endmacro %}

{% macro spark__fold(list, first, next) -%}
    aggregate({{ list }}, {{ first }}, (so_far, item) -> {{ next }})
{%- endmacro %}

{% macro spark__list_of(items) -%}
    array({{ items | join(', ') }})
{%- endmacro %}

{% macro spark__struct_of(members) -%}
    named_struct(
        {%- for name, value in members.items() %}'{{ name }}', {{ value }}{{ ', ' if not loop.last }}{% endfor -%}
    )
{%- endmacro %}

{% macro spark__item_at(list, position) -%}
    try_element_at({{ list }}, nullif(cast({{ position }} as int), 0))
{%- endmacro %}

{% macro spark__unnest_numbered(list, item, position) -%}
    inline(transform({{ list }}, (one_item, from_0) -> struct(one_item, from_0 + 1))) as ({{ item }}, {{ position }})
{%- endmacro %}

{% macro spark__has_repeats(list, item, key) -%}
    size(array_distinct(transform({{ list }}, {{ item }} -> to_json(array({{ key }}))))) < size({{ list }})
{%- endmacro %}

{% macro spark__ordered_list(item, key) -%}
    sort_array(collect_list(named_struct('key', {{ key }}, 'item', {{ item }}))).item
{%- endmacro %}

{% macro spark__string_agg(text, separator, order_by) -%}
    listagg({{ text }}, {{ separator }}) within group (order by {{ order_by }})
{%- endmacro %}

{% macro spark__materialized(is_materialized) -%}
{%- endmacro %}
