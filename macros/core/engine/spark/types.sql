{% macro spark__sql_type(name) -%}
    {%- set item = name.removesuffix('[]') -%}
    {%- set names = {'varchar': 'string', 'uuid': 'string', 'json': 'string', 'timestamptz': 'timestamp_ltz'} -%}
    {%- set nested = modules.re.sub('(map|struct)\\((.*)\\)', '\\1<\\2>', item) | replace('varchar', 'string') -%}
    {%- set type = names.get(item, nested) -%}
    {{ type if item == name else 'array<' ~ type ~ '>' }}
{%- endmacro %}

{% macro spark__column_types(relation) -%}
    {%- set names = {'INT': 'INTEGER', 'STRING': 'VARCHAR'} -%}
    {%- set types = {} -%}
    {%- for column in rows_of(relation, 'describe ' ~ relation) -%}
        {%- if 'interval' in column.data_type -%}
            {{ exceptions.raise_compiler_error(
                'On the target spark, ' ~ relation.identifier ~ '.' ~ column.col_name ~ ' is an interval. '
                ~ 'Make it a number, with dbt.datediff().'
            ) }}
        {%- endif -%}
        {%- set type = column.data_type | upper | replace('ARRAY<', '') | replace('>', '') -%}
        {%- set brackets = '[]' if column.data_type.startswith('array<') else '' -%}
        {%- do types.update({column.col_name: names.get(type, type) ~ brackets}) -%}
    {%- endfor -%}
    {{ return(types) }}
{%- endmacro %}

{% macro spark__try_multiply(number, factor) -%}
    try_multiply({{ number }}, {{ factor }})
{%- endmacro %}

{% macro spark__float_text(number) -%}
    {{ spark_float_text(number, -4, 15, "'e%+03d'") }}
{%- endmacro %}

{#
    A finite double in its fewest digits, with an exponent if that is outside the given range. Java's own text has
    another range and, before Java 19, sometimes a digit too many.
#}
{% macro spark_float_text(number, lowest_exponent, highest_exponent, exponent_format) -%}
    {%- set shortest -%}
        aggregate(sequence(0, 16), '', (found, places) -> if(
            try_cast(found as double) = abs(real), found, format_string('%.' || places || 'e', abs(real))
        ))
    {%- endset -%}
    {%- set parts -%}
        named_struct('digits', replace(split_part(text, 'e', 1), '.'), 'exponent', int(split_part(text, 'e', 2)))
    {%- endset -%}
    {%- call spark_let('real', number) -%}
        case
            when real is null or not abs(real) < double('infinity') then null
            when length(string(real)) < 16 and not contains(string(real), 'E') then string(real)
            else if(real < 0, '-', '') || {% call spark_let('it', spark_let('text', shortest, parts)) -%}
                case
                    when it.exponent not between {{ lowest_exponent }} and {{ highest_exponent }}
                        then left(it.digits, 1) || if(length(it.digits) > 1, '.', '') || substr(it.digits, 2)
                            || format_string({{ exponent_format }}, it.exponent)
                    when it.exponent < 0 then '0.' || repeat('0', -it.exponent - 1) || it.digits
                    else rpad(it.digits, it.exponent + 1, '0') || '.'
                        || coalesce(nullif(substr(it.digits, it.exponent + 2), ''), '0')
                end
            {%- endcall %}
        end
    {%- endcall -%}
{%- endmacro %}
