{# Spark's readers of JSON lose the order of members or the types of values, so these work on the text. #}

{# Strings become S and other scalars V. Then arrays and objects of those become V, from the inside out. #}
{% macro spark__is_json(text) -%}
    {%- set hex = '[0-9a-fA-F]' -%}
    {%- set unicode = 'u(?![dD][89a-fA-F])' ~ hex ~ '{4}|u[dD][89abAB]' ~ hex ~ '{2}\\\\u[dD][c-fC-F]' ~ hex ~ '{2}' -%}
    {%- set string = '"(?:[^"\\\\\\x00-\\x1f]++|\\\\(?:["\\\\/bfnrt]|' ~ unicode ~ '))*+"' -%}
    {%- set scalar = '-?(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:[eE][+-]?\\d+)?|true|false|null|(?i:-?(?:inf(?:inity)?|nan))' -%}
    {%- set marked = regex_replace(regex_replace(regex_replace(text, '[\\x01\\x02]', '\x03'), string, '\x01'), scalar, '\x02') -%}
    {%- set flat = '\\[(?:[SV],)*+[SV]?\\]|\\{(?:S:[SV],)*+(?:S:[SV])?\\}' | replace('S', '\\x01') | replace('V', '\\x02') -%}
    {%- call spark_let('outline', regex_remove(marked, '[ \\t\\n\\r]')) -%}
        aggregate(
            sequence(0, least(regexp_count(outline, '[\\[{]'), 1000)),
            outline,
            (rest, round) -> if(length(rest) = 1, rest, {{ regex_replace('rest', flat, '\x02') }})
        ) in (chr(1), chr(2))
    {%- endcall -%}
{%- endmacro %}

{# One pass over the tokens of a line, with a stack of the arrays and objects that are open. #}
{% macro spark__json_leaves(objects) -%}
    {%- set string = '"(?:[^"\\\\]++|\\\\.)*+"' -%}
    {%- set token = spark_pattern('(?:(' ~ string ~ ')\\s*:\\s*)?(' ~ string ~ '|\\[\\s*\\]|[\\[\\]{}]|[^\\s,\\]}]+)') -%}
    {%- set node = 'places: array<int>, names: array<string>, text: string' -%}
    {%- set name = spark_json_string('token.name') -%}
    {%- set child -%}
        named_struct(
            'places', case
                when token.name <> '' then parent.places || array_repeat(0, size(split({{ name }}, '[.]')))
                when token.text = '{' and parent.text = '['
                    then {{ list_slice('parent.places', 1, -2) }} || array(parent.count + 1)
                else parent.places
            end,
            'names', if(token.name = '', parent.names, parent.names || array({{ regex_remove(name, '^\\p{Zs}+|\\p{Zs}+$') }})),
            'text', token.text,
            'count', 0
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
            end as text
        from (
            select content_key, posexplode(aggregate(
                zip_with(
                    regexp_extract_all(object, {{ token }}, 1),
                    regexp_extract_all(object, {{ token }}, 2),
                    (name, text) -> struct(name, text)
                ),
                cast(
                    struct(array(struct(array(), array(), '', 0)), array())
                    as struct<open: array<struct<{{ node }}, count: int>>, leaves: array<struct<{{ node }}, count: int>>>
                ),
                (walk, token) -> if(
                    token.text in (']', '}'),
                    named_struct('open', slice(walk.open, 2, size(walk.open)), 'leaves', walk.leaves),
                    {% call spark_let('parent', 'walk.open[0]') %}{% call spark_let('child', child) -%}
                        named_struct(
                            'open', concat(
                                if(token.text in ('[', '{'), array(child), array()),
                                array({{ struct_of(places='parent.places', names='parent.names', text='parent.text', count='parent.count + 1') }}),
                                slice(walk.open, 2, size(walk.open))
                            ),
                            'leaves', if(token.text in ('[', '{'), walk.leaves, walk.leaves || array(child))
                        )
                    {%- endcall %}{% endcall %}
                )
            ).leaves) as (leaf_position, leaf)
            from {{ objects }}
        )
    )
{%- endmacro %}

{# What a quoted JSON string stands for. #}
{% macro spark_json_string(quoted) -%}
    if(
        contains({{ quoted }}, '\\'),
        from_json('[' || {{ quoted }} || ']', 'array<string>')[0],
        substr({{ quoted }}, 2, length({{ quoted }}) - 2)
    )
{%- endmacro %}

{% macro spark__json_scalar(value, value_type) -%}
    case
        when {{ value_type }} in ('integer', 'float', 'bool') then {{ value }}
        else {{ regex_remove('to_json(array(' ~ value ~ '))', '^\\[|\\]$') }}
    end
{%- endmacro %}
