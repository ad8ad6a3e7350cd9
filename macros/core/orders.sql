{# Whether a record fills one of the own fields of an order line, under this prefix. #}
{% macro has_line_values(fields, prefix='') -%}
    {%- set names = ['product_id', 'quantity', 'unit_price', 'line_total'] | join("', '" ~ prefix) -%}
    {%- set is_line_value = "entry.value is not null and entry.field in ('" ~ prefix ~ names ~ "')" -%}
    array_contains({{ each('entry in ' ~ fields, is_line_value) }}, true)
{%- endmacro %}


{# Whether a record holds all lines of its order, from a link or a JSON array called `lines`, which may be empty. #}
{% macro has_nested_lines(fields) -%}
    case
        when array_contains({{ each('place in ' ~ line_places_of(fields), 'place > 0') }}, true) then true
        when {{ has_field(fields, "'lines'") }} then not {{ has_line_values(fields) }}
        else false
    end
{%- endmacro %}


{# A query of the orders in int_landed_order_rows that have several users and several times: their id may be reused. #}
{% macro contested_orders(order_rows) -%}
    select feed, order_id from {{ order_rows }}
    group by feed, order_id
    having min(user_key) <> max(user_key) and min(ordered_at) <> max(ordered_at)
{%- endmacro %}
