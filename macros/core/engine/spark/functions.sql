{#
    {0} is the first argument, {1} the second. Spark's `sequence` would count down, its `split` takes a pattern, and its
    `lower` gives İ two characters and a last Σ another one.
#}
{% macro spark__function_call(name, arguments) -%}
    {%- set slice_start = 'greatest(if({1} < 0, size({0}) + 1, 0) + ({1}), 1)' -%}
    {%- set slice_end = 'if({2} < 0, size({0}) + 1, 0) + ({2})' -%}
    {{ {
        'divide': '(({0}) div {1})',
        'exclude': 'except ({0})',
        'generate_series': 'if({1} < {0}, array(), sequence(cast({0} as int), cast({1} as int)))',
        'isfinite': "(abs({0}) < double('infinity'))",
        'list_concat': 'concat(coalesce({0}, array()), coalesce({1}, array()))',
        'list_distinct': 'array_distinct(array_compact({0}))',
        'list_has_all': '(size(array_except({1}, {0})) = 0)',
        'list_slice': 'slice({0}, ' ~ slice_start ~ ', greatest(' ~ slice_end ~ ' - (' ~ slice_start ~ ') + 1, 0))',
        'lower': "lower(replace(replace({0}, 'İ', 'i'), 'Σ', 'σ'))",
        'nfc_normalize': "if({0} is null, null, reflect('com.ibm.icu.text.Normalizer', 'compose', {0}, false))",
        'sha256': 'sha2({0}, 256)',
        'string_split': "split({0}, regexp_replace({1}, '[^\\\\p{{L}}\\\\p{{N}}]', '\\\\\\\\$0'))",
        'strlen': 'octet_length({0})',
        'trunc': '(({0}) - ({0}) % 1)',
    }[name].format(*arguments) }}
{%- endmacro %}

{# `body`, in which `name` stands for the value. It is worked out once. #}
{% macro spark_let(name, value, body=none) -%}
    transform(array({{ value }}), {{ name }} -> {{ body or caller() }})[0]
{%- endmacro %}
