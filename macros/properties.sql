{# Whether a record holds its own order lines, from a link or a JSON array called `lines`, which may be empty. #}
{% macro has_nested_lines(fields) -%}
    (
        list_contains([starts_with(entry.field, 'lines.') for entry in {{ fields }}], true)
        or (list_contains([entry.field for entry in {{ fields }}], 'lines') and {{ value_of(fields, 'product_id') }} is null)
    )
{%- endmacro %}


{#
    The way to a value in a JSON object, as names (escaped, without quotes) and positions in turn:
    `lines.product.name` at the places [2, 1] is [lines, 0000000002, product, 0000000001, name].
#}
{% macro json_path(name, places) -%}
    {%- set escaped = '(' ~ json_scalar(name, "'string'") ~ ')[2:-2]' -%}
    case
        when len({{ places }}) > 0 then string_split(
            array_to_string(
                [
                    string_split({{ escaped }}, '.')[depth] || case
                        when depth = len(string_split({{ name }}, '.')) then ''
                        when {{ places }}[depth] > 0
                            then chr(31) || lpad(cast({{ places }}[depth] as varchar), 10, '0') || chr(31)
                        else '.'
                    end
                    for depth in generate_series(1, len(string_split({{ name }}, '.')))
                ],
                ''
            ),
            chr(31)
        )
        else [{{ escaped }}]
    end
{%- endmacro %}


{#
    A JSON object from a sorted list of {sort_path, path, json}. Before each member, it closes the arrays and objects
    that the one before it was in and it is not, and opens its own.
#}
{% macro nested_json(members) -%}
    {%- set member, before = members ~ '[place]', 'coalesce(' ~ members ~ '[nullif(place - 1, 0)].sort_path, [])' -%}
    case
        when len({{ members }}[-1].sort_path) = 0
            then '{' || array_to_string(['"' || one.path[1] || '":' || one.json for one in {{ members }}], ',') || '}'
        else concat(
            '{',
            array_to_string(flatten([
                [
                    concat(
                        {{ closing_brackets(before, 'shared') }},
                        case when place > 1 then ',' end,
                        array_to_string([
                            case when depth % 2 = 1 then '"' || {{ member }}.path[depth] || '":[' else '{' end
                            for depth in generate_series(shared + 1, len({{ member }}.sort_path))
                        ], ''),
                        '"', {{ member }}.path[-1], '":', {{ member }}.json
                    )
                    for shared in [len([
                        depth for depth in generate_series(1, len({{ member }}.sort_path))
                        if list_slice({{ member }}.sort_path, 1, depth) = list_slice({{ before }}, 1, depth)
                    ])]
                ]
                for place in generate_series(1, len({{ members }}))
            ]), ''),
            {{ closing_brackets(members ~ '[-1].sort_path', '0') }},
            '}'
        )
    end
{%- endmacro %}


{% macro closing_brackets(path, kept_depth) -%}
    array_to_string(
        [case when depth % 2 = 1 then ']' else '}' end for depth in generate_series(len({{ path }}), {{ kept_depth }} + 1, -1)], ''
    )
{%- endmacro %}
