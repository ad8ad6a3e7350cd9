{# Each cell is written as DuckDB would cast it. #}
{% macro spark__cells_of(relation, key) -%}
    {%- set cells = [] -%}
    {%- for name, type in (column_types(relation) or {key: 'VARCHAR'}).items() -%}
        {%- set item = 'item' if type.endswith('[]') else identifier(name) -%}
        {%- set text = float_text(item) if type.startswith('DOUBLE') else 'cast(' ~ item ~ ' as string)' -%}
        {%- set text = 'cast(' ~ each('item in ' ~ identifier(name), text) ~ ' as string)' if item == 'item' else text -%}
        {%- do cells.append(struct_of(column_name=literal(name), value=text)) -%}
    {%- endfor -%}
    (
        select * from (select {{ key }} as row_key, inline({{ list_of(*cells) }}) from {{ relation }})
        where value is not null
    )
{%- endmacro %}
