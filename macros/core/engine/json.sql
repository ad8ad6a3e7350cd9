{#
    A table of the scalars and empty arrays in `objects(content_key, object)`: content_key, leaf_position,
    path ('lines.price'), places (see macros/core/fields.sql), json_type, text, repetition.
    Below a key that its object had before, in any letter case, `repetition` tells whether with the 'same' value or an
    'other'.
#}
{% macro json_leaves(objects) -%}
    {{ return(adapter.dispatch('json_leaves', 'firstparty')(objects)) }}
{%- endmacro %}

{#
    Each round replaces the objects and arrays of one level by their children. A child's `steps` are its positions at
    each level, and its `names` the keys that lead to it. A join to json_tree() would be shorter, but copies the whole
    line for each of its leaves.
#}
{% macro default__json_leaves(objects) -%}
    (
        with recursive nodes (content_key, steps, places, names, repetition, node) as (
            select
                content_key, cast([] as bigint[]), cast([] as integer[]), cast([] as varchar[]),
                cast(null as varchar),
                cast(ltrim(object, ' ' || chr(9)) as varchar)
            from {{ objects }}
            union all
            select
                content_key,
                list_append(steps, step),
                case
                    when name is not null then list_concat(places, [0 for piece in string_split(name, '.')])
                    when starts_with(child, '{') then list_append(places[:-2], cast(step as integer))
                    else places
                end,
                case when name is null then names else list_append(names, trim(name)) end,
                coalesce(repetition, child_repetition),
                cast(child as varchar)
            from (
                select
                    content_key, steps, places, names, repetition,
                    unnest(case when list_unique(fields) < len(fields) then [
                        case
                            when list_position(fields, fields[at_key]) = at_key then null
                            when children[list_position(fields, fields[at_key])] = children[at_key] then 'same'
                            else 'other'
                        end
                        for at_key in generate_series(1, len(fields))
                    ] end) as child_repetition,
                    unnest(keys) as name, unnest(children) as child, generate_subscripts(children, 1) as step
                from (
                    select
                        *,
                        case when starts_with(node, '{') then json_keys(node) end as keys,
                        [lower(trim({{ field_name('one_key') }})) for one_key in keys] as fields,
                        case when starts_with(node, '{') then node -> '$.*' else node -> '$[*]' end as children
                    from nodes
                    where starts_with(node, '{') or starts_with(node, '[')
                )
            )
        )

        select
            content_key,
            steps as leaf_position,
            case when list_max(places) > 0 then places[:-2] end as places,
            array_to_string(names, '.') as path,
            {{ plain_json_type('json_type(node)') }} as json_type,
            case when node <> '[]' then node ->> '$' end as text,
            repetition
        from nodes
        where node = '[]' or not (starts_with(node, '{') or starts_with(node, '['))
    )
{%- endmacro %}


{#
    A short cut past json_leaves, several times as quick: the members of an object that has only scalars, as a list of
    {path, json_type, text}. It may be null for any object.
#}
{% macro flat_json_members(object) -%}
    {{ return(adapter.dispatch('flat_json_members', 'firstparty')(object)) }}
{%- endmacro %}

{% macro default__flat_json_members(object) -%}
    case when not contains({{ object }}, '[') and not contains({{ object }}[2:], '{') then [
        {'path': trim(member[1]), 'json_type': {{ plain_json_type('member[2]') }}, 'text': member[3]}
        for member in list_zip(json_keys({{ object }}), json_type({{ object }}, '$.*'), {{ object }} ->> '$.*')
    ] end
{%- endmacro %}

{% macro plain_json_type(type) -%}
    case when {{ type }} in ('BIGINT', 'UBIGINT', 'DOUBLE') then 'number' else lower({{ type }}) end
{%- endmacro %}


{# One value as JSON text: numbers and booleans bare, all else quoted. #}
{% macro json_scalar(value, value_type) -%}
    {{ return(adapter.dispatch('json_scalar', 'firstparty')(value, value_type)) }}
{%- endmacro %}

{% macro default__json_scalar(value, value_type) -%}
    case when {{ value_type }} in ('integer', 'float', 'bool') then {{ value }} else cast(to_json({{ value }}) as varchar) end
{%- endmacro %}

{# Whether text is one JSON value. A comma before a closing bracket, NaN and Infinity pass. #}
{% macro is_json(text) -%}
    {{ return(adapter.dispatch('is_json', 'firstparty')(text)) }}
{%- endmacro %}

{% macro default__is_json(text) -%}
    json_valid({{ text }})
{%- endmacro %}
