{# A table of the scalars and empty arrays in a JSON text: leaf_position, path ('lines.price'), json_type, text. #}
{% macro json_leaves(text) -%}
    {{ return(adapter.dispatch('json_leaves', 'firstparty')(text)) }}
{%- endmacro %}

{% macro default__json_leaves(text) -%}
    (
        select
            id as leaf_position,
            -- The named steps of $.lines[0]."unit price" are lines and unit price.
            array_to_string(
                [
                    trim(regexp_replace(step, '^"|"$|\\(.)', '\1', 'g'))
                    for step in regexp_extract_all(fullkey, '\.("(?:[^"\\]|\\.)*"|[^.\[]+)', 1)
                ],
                '.'
            ) as path,
            case when type in ('BIGINT', 'UBIGINT', 'DOUBLE') then 'number' else lower(type) end as json_type,
            atom ->> '$' as text
        from json_tree({{ text }})
        where type <> 'OBJECT' and (type <> 'ARRAY' or cast(value as varchar) = '[]')
    )
{%- endmacro %}


{# One value as JSON text: numbers and booleans bare, all else quoted. #}
{% macro json_scalar(value, value_type) -%}
    {{ return(adapter.dispatch('json_scalar', 'firstparty')(value, value_type)) }}
{%- endmacro %}

{% macro default__json_scalar(value, value_type) -%}
    case when {{ value_type }} in ('integer', 'float', 'bool') then {{ value }} else cast(to_json({{ value }}) as varchar) end
{%- endmacro %}
