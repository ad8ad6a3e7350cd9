{#
    Spark's readers of JSON lose the order of members or the types of values. So this makes one pass over the tokens of
    a line, with a stack of the arrays and objects that are open.
#}
{% macro spark__json_leaves(objects) -%}
    {%- set string = '"(?:[^"\\\\]++|\\\\.)*+"' -%}
    {%- set token = spark_pattern(
        '(?:(' ~ string ~ ')\\s*:\\s*)?(' ~ string ~ '|\\[\\s*\\]|[\\[\\]{}]|[^\\s,\\]}]+)'
    ) -%}
    {%- set node = 'struct<places: array<int>, names: array<string>, text: string, repetition: string, '
        ~ 'fields: array<string>, starts: array<int>>' -%}
    {%- set name = spark_json_string('token.name') -%}
    {%- set trimmed_name = regex_remove(name, '^\\p{Zs}+|\\p{Zs}+$') -%}
    {#- A node keeps the name and the first token of each child so far. #}
    {%- set counted_parent = struct_of(
        places='parent.places', names='parent.names', text='parent.text', repetition='parent.repetition',
        fields='parent.fields || array(token.field)', starts='parent.starts || array(token.place)'
    ) -%}
    {%- set twin = 'element_at(parent.starts, cast(array_position(parent.fields, token.field) as int))' -%}
    {%- set child -%}
        named_struct(
            'places', case
                when token.name <> '' then parent.places || array_repeat(0, size(split({{ name }}, '[.]')))
                when token.text = '{' and parent.text = '['
                    then {{ list_slice('parent.places', 1, -2) }} || array(size(parent.starts) + 1)
                else parent.places
            end,
            'names', if(token.name = '', parent.names, parent.names || array({{ trimmed_name }})),
            'text', token.text,
            'repetition', case
                when parent.repetition is not null then parent.repetition
                when token.name = '' or not array_contains(parent.fields, token.field) then null
                when {{ spark_json_value_at('token.place') }} = {{ spark_json_value_at(twin) }} then 'same'
                else 'other'
            end,
            'fields', cast(array() as array<string>),
            'starts', cast(array() as array<int>)
        )
    {%- endset -%}
    (
        select
            content_key,
            leaf_position,
            case when array_max(leaf.places) > 0 then {{ list_slice('leaf.places', 1, -2) }} end as places,
            array_join(leaf.names, '.') as path,
            case
                when leaf.text like '"%' then 'varchar'
                when leaf.text like '[%' then 'array'
                when leaf.text in ('true', 'false') then 'boolean'
                when leaf.text = 'null' then 'null'
                else 'number'
            end as json_type,
            case
                when json_type = 'varchar' then {{ spark_json_string('leaf.text') }}
                when json_type in ('array', 'null') then null
                when leaf.text = '-0' then '0'
                when json_type = 'boolean' or not regexp_like(leaf.text, '[.eE]') then leaf.text
                else coalesce({{ spark_float_text('double(leaf.text)', -6, 20, "'e%d'") }}, leaf.text)
            end as text,
            leaf.repetition
        from (
            select content_key, posexplode(aggregate(
                tokens,
                cast(
                    struct(array(struct(array(), array(), '', cast(null as string), array(), array())), array())
                    as struct<open: array<{{ node }}>, leaves: array<{{ node }}>>
                ),
                (walk, token) -> if(
                    token.text in (']', '}'),
                    named_struct('open', slice(walk.open, 2, size(walk.open)), 'leaves', walk.leaves),
                    {% call spark_let('parent', 'walk.open[0]') %}{% call spark_let('child', child) -%}
                        named_struct(
                            'open', concat(
                                if(token.text in ('[', '{'), array(child), array()),
                                array({{ counted_parent }}),
                                slice(walk.open, 2, size(walk.open))
                            ),
                            'leaves', if(token.text in ('[', '{'), walk.leaves, walk.leaves || array(child))
                        )
                    {%- endcall %}{% endcall %}
                )
            ).leaves) as (leaf_position, leaf)
            from (
                select content_key, transform(
                    zip_with(
                        regexp_extract_all(object, {{ token }}, 1),
                        regexp_extract_all(object, {{ token }}, 2),
                        (name, text) -> struct(name, text)
                    ),
                    (token, from_0) -> {{ struct_of(
                        name='token.name', text='token.text', field=lower(field_name(trimmed_name)), place='from_0 + 1'
                    ) }}
                ) as tokens
                from {{ objects }}
            )
        )
    )
{%- endmacro %}


{# The tokens of the value that starts at a place in `tokens`, as one text. #}
{% macro spark_json_value_at(place) -%}
    aggregate(
        slice(tokens, {{ place }}, size(tokens)),
        named_struct('depth', 0, 'text', ''),
        (so_far, piece) -> if(
            so_far.depth = 0 and so_far.text <> '',
            so_far,
            named_struct(
                'depth', so_far.depth + if(piece.text in ('[', '{'), 1, if(piece.text in (']', '}'), -1, 0)),
                'text', concat(so_far.text, ',', if(so_far.depth = 0, '', piece.name), piece.text)
            )
        )
    ).text
{%- endmacro %}


{% macro spark__flat_json_members(object) -%}
    cast(null as array<struct<path: string, json_type: string, text: string>>)
{%- endmacro %}
