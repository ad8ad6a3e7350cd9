{#
    A date or time is first put into one spelling, called ISO text here: 2021-01-21T14:25:00+01:00, with or without the
    offset. It is null if the text does not fit. `number` is the text as a plain number. `formats` and `zones` list what
    the columns may hold: engines take a pattern only as a constant, so there is a branch for each.
#}
{% macro iso_text(text, number, date_format, first_year, timezone, formats, zones) -%}
    {%- set direct, by_parts = {}, {} -%}
    {%- for one in formats -%}
        {%- if one in ('excel', 'unix', 'unix_ms') -%}
            {%- do direct.update({one: counted_iso_text(number, one)}) -%}
        {%- elif modules.re.search('MMM|yy|[aSXZz]', one | replace('yyyy', '')) -%}
            {%- do by_parts.update({one: formatted_parts(text, one)}) -%}
        {%- else -%}
            {#- Plain numbers need only be put in order, which is much quicker. -#}
            {%- do direct.update({one: formatted_parts(text, one, '{}-{}-{}T{}:{}:{}')}) -%}
        {%- endif -%}
    {%- endfor -%}
    coalesce(
        {{ by_date_format(date_format, plain_iso_text(text), direct) }},
        {{ iso_text_of_parts(by_date_format(date_format, spelled_parts(text), by_parts), first_year, timezone, zones) }}
    )
{%- endmacro %}


{% macro by_date_format(date_format, without_one, branches) -%}
    case
        when {{ date_format }} is null then {{ without_one }}
        {%- for one, result in branches.items() %}
            when {{ date_format }} = {{ literal(one) }} then {{ result }}
        {%- endfor %}
    end
{%- endmacro %}


{% macro date_formats_in_use(rules, feeds) -%}
    {% set query = 'select date_format from ' ~ rules ~ ' union select date_format from ' ~ feeds %}
    {{ return(rows_of(rules, query) | map(attribute='date_format') | reject('none') | sort) }}
{%- endmacro %}


{% macro zones_in_use(feeds) -%}
    {{ return(rows_of(feeds, 'select distinct timezone from ' ~ feeds) | map(attribute='timezone') | sort) }}
{%- endmacro %}


{# Whether a date format has `yy`. #}
{% macro has_short_year(date_format) -%}
    replace({{ date_format }}, 'yyyy', '') like '%yy%'
{%- endmacro %}


{# The ISO text of a plain number of days (`excel`), seconds (`unix`) or milliseconds (`unix_ms`). #}
{% macro counted_iso_text(number, unit) -%}
    {%- set count = 'try_cast(' ~ number ~ ' as decimal(24, 10))' -%}
    {%- if unit == 'excel' -%}
        {#- Spreadsheets disagree on the days before March 1900. Under eight decimals cannot tell milliseconds. -#}
        {%- set start, lowest, highest = '1899-12-30', 61, 2958466 -%}
        {%- set seconds -%}
            case
                when {{ regex_finds(number, '\\.\\d{8}') }} then round({{ count }} * 86400, 3)
                else round({{ count }} * 86400, 0)
            end
        {%- endset -%}
    {%- else -%}
        {%- set limit = 10 ** (11 if unit == 'unix' else 14) -%}
        {%- set start, lowest, highest = '1970-01-01', -limit // 10, limit -%}
        {%- set seconds = count ~ (' * 0.001' if unit == 'unix_ms' else '') -%}
    {%- endif -%}
    case
        {#- An exponent is the sign of lost digits. #}
        when {{ count }} >= {{ lowest }} and {{ count }} < {{ highest }} and lower({{ number }}) not like '%e%'
            then replace(cast({{ plus_seconds("cast('" ~ start ~ "' as timestamp)", seconds) }} as string), ' ', 'T')
            {{- " || 'Z'" if unit != 'excel' }}
    end
{%- endmacro %}


{# The ISO text of the parts that macros/core/date_formats.sql cuts out. A year of two digits is first_year or later. #}
{% macro iso_text_of_parts(parts, first_year, timezone, zones) -%}
    {%- set part = {} -%}
    {%- for name in time_part_names() -%}
        {%- do part.update({name: item_at('time_parts', loop.index)}) -%}
    {%- endfor -%}
    {%- set names = 'JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER' -%}
    {#- Each name fills ten places, so where it stands tells its number. -#}
    {%- set months -%}
        {%- for name in names.split() -%}
            {{ (' ' ~ name).ljust(10) }}
        {%- endfor -%}
    {%- endset -%}
    {%- set year, hour = 'try_cast(' ~ part.year ~ ' as integer)', 'try_cast(' ~ part.hour ~ ' as integer)' -%}
    {%- set local_text -%}
        case
            when length({{ part.year }}) = 4 then {{ part.year }}
            else cast({{ first_year }} + ({{ year }} + 100 - {{ first_year }} % 100) % 100 as string)
        end
        || '-' || case
            when length({{ part.month }}) < 3 then {{ part.month }}
            else cast(cast(ceil(instr('{{ months }}', ' ' || {{ part.month }}) / 10.0) as integer) as string)
        end
        || '-' || {{ part.day }}
        || 'T' || case
            when {{ part.half }} = '' then lpad({{ part.hour }}, 2, '0')
            when {{ part.half }} = 'A' and {{ hour }} <= 12 then lpad(cast({{ hour }} % 12 as string), 2, '0')
            when {{ hour }} between 1 and 12 then cast({{ hour }} % 12 + 12 as string)
        end
        || ':' || lpad({{ part.minute }}, 2, '0') || ':' || lpad({{ part.second }}, 2, '0')
        || case when {{ part.fraction }} = '' then '' else '.' || left({{ part.fraction }}, 6) end
    {%- endset -%}
    {%- call let('time_parts', string_split('upper(' ~ parts ~ ')', "'|'")) -%}
        case when time_parts is not null then {{ with_offset(local_text, part.zone, timezone, zones) }} end
    {%- endcall -%}
{%- endmacro %}


{#
    ISO text with the offset that a zone's text stands for. A short name must be the one that `timezone` goes by at that
    time: CST is three zones, and PST in July may be meant as PDT.
#}
{% macro with_offset(local_text, zone, timezone, zones) -%}
    {%- set names = [] -%}
    {%- for one in zones -%}
        {%- for name, offset in short_names_of(one).items() -%}
            {%- do names.append("when " ~ literal(one ~ ' ' ~ name) ~ " then '" ~ offset ~ "'") -%}
        {%- endfor -%}
    {%- endfor -%}
    {%- set named_offset -%}
        case {{ timezone }} || ' ' || {{ zone }} {{ names | join(' ') }} end
    {%- endset -%}
    {%- set shown = clock_time(utc_timestamp('offset_text', "'UTC'"), timezone) -%}
    {%- call let('local_text', local_text) -%}
        case
            when {{ zone }} = '' then local_text
            when {{ zone }} in ('Z', 'UT', 'UTC', 'GMT') then local_text || 'Z'
            when {{ regex_finds(zone, '[+-]\\d\\d') }} then local_text || {{ regex_remove(zone, '^[A-Z]+') }}
            when {{ regex_finds(zone, '\\d') }}
                then local_text || replace(replace({{ regex_remove(zone, '^[A-Z]+') }}, '+', '+0'), '-', '-0')
            {%- if names %}
                else {% call let('offset_text', 'local_text || ' ~ named_offset) -%}
                    case when {{ shown }} = {{ local_timestamp('local_text') }} then offset_text end
                {%- endcall %}
            {%- endif %}
        end
    {%- endcall -%}
{%- endmacro %}


{# {short name: the last offset that it stood for}, such as {'PST': '-0800', 'PDT': '-0700'}. #}
{% macro short_names_of(zone) -%}
    {%- set names = {} -%}
    {%- if zone != 'UTC' and zone in modules.pytz.all_timezones_set -%}
        {%- for year in range(1970, 2038) -%}
            {%- for month in (1, 7) -%}
                {%- set time = modules.pytz.timezone(zone).localize(modules.datetime.datetime(year, month, 15)) -%}
                {%- do names.update({time.tzname().upper(): time.strftime('%z')} if time.tzname().isalpha() else {}) -%}
            {%- endfor -%}
        {%- endfor -%}
    {%- endif -%}
    {{ return(names) }}
{%- endmacro %}


{# The day that ISO text names, in whatever zone it was written. #}
{% macro written_date(iso_text) -%}
    case
        when {{ iso_text }} not like '0000%'
            then cast({{ local_timestamp(regex_remove(iso_text, 'Z$|[+-][\\d:]+$')) }} as date)
    end
{%- endmacro %}


{# A timestamp as text: 2021-01-21T14:25:00Z. Null if its year does not fit that form. #}
{% macro timestamp_text(utc_timestamp) -%}
    case
        when year({{ utc_timestamp }}) between 1 and 9999
            then replace(cast({{ utc_timestamp }} as string), ' ', 'T') || 'Z'
    end
{%- endmacro %}
