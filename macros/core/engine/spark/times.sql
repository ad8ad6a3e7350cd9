{# Spark's own parser reads two-digit years and months' names otherwise, so the parts are cut out with a pattern. #}
{% macro spark__strptime_text(text, formats) -%}
    {%- set months = 'january february march april may june july august september october november december'.split() -%}
    {%- set names = {'%B': months, '%b': modules.re.findall('\\b\\w{3}', months | join(' '))} -%}
    {%- set shapes = {'%Y': '\\d{1,4}+', '%g': '\\d{3}', '%p': '[AaPp][Mm]', '%B': '[A-Za-z]+', '%b': '[A-Za-z]{3}'} -%}
    coalesce(
    {%- for format in formats %}
        {%- set pieces, part = [], {} -%}
        {%- for token in modules.re.findall('(?as)%.|\\s+|.', format) -%}
            {%- if token.startswith('%') and token != '%%' -%}
                {%- do pieces.append('(' ~ shapes.get(token, '\\d\\d?+') ~ ')') -%}
                {%- do part.update({token: 'parts[' ~ part | length ~ ']'}) -%}
            {%- else -%}
                {%- do pieces.append('\\s+' if token[0] in ' \t\n\r\f' else modules.re.escape(token[-1])) -%}
            {%- endif -%}
        {%- endfor -%}
        {%- set whole = '^' ~ pieces | join ~ '$' -%}
        {%- set parts = regex_replace(text, whole, '\\' ~ range(1, part | length + 1) | join(' \\')) -%}
        {%- set iso_text -%}
            format_string(
                '%04d-%02d-%02dT%02d:%02d:%02d.%03d',
                {% if '%y' in part %}(int({{ part['%y'] }}) + 31) % 100 + 1969
                {%- else %}int({{ part.get('%Y', 1900) }}){% endif %},
                {% for code in names if code in part -%}
                    array_position(split('{{ names[code] | join(' ') }}', ' '), lower({{ part[code] }})) +
                {%- endfor %} int({{ part.get('%m', 0 if '%B' in part or '%b' in part else 1) }}),
                int({{ part.get('%d', 1) }}),
                {% set hour = 'int(' ~ (part.get('%I') or part.get('%H', 0)) ~ ')' -%}
                {% if '%p' in part -%}
                    if({{ hour }} between {{ 1 if '%I' in part else 0 }} and 12, {{ hour }} % 12, 24)
                    + if(lower({{ part['%p'] }}) = 'pm', 12, 0)
                {%- else %}{{ hour }}{% endif %},
                int({{ part.get('%M', 0) }}), int({{ part.get('%S', 0) }}), int({{ part.get('%g', 0) }})
            )
        {%- endset %}
        case when {{ regex_finds(text, whole) }} then {{ spark_let(
            'iso', spark_let('parts', 'split(' ~ parts ~ ", ' ')", iso_text),
            'if(try_cast(iso as timestamp) is null, null, iso)'
        ) }} end,
    {%- endfor %}
        null
    )
{%- endmacro %}

{% macro spark__local_timestamp(iso_text) -%}
    {%- call spark_let('iso', iso_text) -%}
        case
            when {{ regex_finds('iso', 'T24:00:00(\\.0{1,5}|\\.0{6}\\d*)?$') }}
                then try_cast(replace(iso, 'T24', 'T00') as timestamp) + interval 1 day
            else try_cast(iso as timestamp)
        end
    {%- endcall -%}
{%- endmacro %}

{% macro spark__utc_timestamp(iso_text, timezone) -%}
    {%- set offset = '(Z|[+-]\\d\\d(?::?\\d\\d)?)?$' -%}
    {%- set reading = struct_of(
        local=local_timestamp(regex_replace('text', '(T[\\d:.]+)' ~ offset, '\\1')),
        offset='replace(' ~ regex_remove('text', '^.*T[\\d:.]+') ~ ", ':')"
    ) -%}
    {%- set later -%}
        convert_timezone({{ timezone }}, 'UTC', it.local + interval 1 day) - interval 1 day
    {%- endset -%}
    {%- call spark_let('it', spark_let('text', iso_text, reading)) -%}
        case
            when it.offset = 'Z' or (it.offset = '' and {{ timezone }} = 'UTC') then it.local
            when it.offset <> '' then it.local - if(it.offset like '-%', -1, 1)
                * make_dt_interval(0, int(substr(it.offset, 2, 2)), int('0' || substr(it.offset, 4)))
            {#- Of two times that read the same, Java takes the earlier. The next day's offset gives the later. #}
            else {% call spark_let('later', later) -%}
                if(
                    convert_timezone('UTC', {{ timezone }}, later) = it.local,
                    later,
                    convert_timezone({{ timezone }}, 'UTC', it.local)
                )
            {%- endcall %}
        end
    {%- endcall -%}
{%- endmacro %}

{% macro spark__seconds_between(earlier, later) -%}
    timestampdiff(microsecond, {{ earlier }}, {{ later }}) / 1e6
{%- endmacro %}
