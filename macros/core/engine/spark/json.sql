{#
    Strings become S and other scalars V, which stand for two control characters. Then arrays and objects of those
    become V, from the inside out, to a depth of 1,000.
#}
{% macro spark__is_json(text) -%}
    {%- set hex = '[0-9a-fA-F]' -%}
    {%- set unicode = 'u(?![dD][89a-fA-F])' ~ hex ~ '{4}|u[dD][89abAB]' ~ hex ~ '{2}\\\\u[dD][c-fC-F]' ~ hex ~ '{2}' -%}
    {%- set string = '"(?:[^"\\\\\\x00-\\x1f]++|\\\\(?:["\\\\/bfnrt]|' ~ unicode ~ '))*+"' -%}
    {%- set scalar = '-?(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:[eE][+-]?\\d+)?|true|false|null|(?i:-?(?:inf(?:inity)?|nan))' -%}
    {%- set unmarked = regex_replace(text, '[\\x01\\x02]', '\x03') -%}
    {%- set marked = regex_replace(regex_replace(unmarked, string, '\x01'), scalar, '\x02') -%}
    {%- set flat = '\\[(?:[SV],)*+[SV]?\\]|\\{(?:S:[SV],)*+(?:S:[SV])?\\}'
        | replace('S', '\\x01') | replace('V', '\\x02') -%}
    {%- call spark_let('outline', regex_remove(marked, '[ \\t\\n\\r]')) -%}
        aggregate(
            sequence(0, least(regexp_count(outline, '[\\[{]'), 1000)),
            outline,
            (rest, round) -> if(length(rest) = 1, rest, {{ regex_replace('rest', flat, '\x02') }})
        ) in (chr(1), chr(2))
    {%- endcall -%}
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
