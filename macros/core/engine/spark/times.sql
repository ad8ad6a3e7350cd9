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

{% macro spark__clock_time(utc_time, timezone) -%}
    convert_timezone('UTC', {{ timezone }}, {{ utc_time }})
{%- endmacro %}

{% macro spark__plus_seconds(time, seconds) -%}
    ({{ time }} + make_dt_interval(0, 0, 0, {{ seconds }}))
{%- endmacro %}

{% macro spark__seconds_between(earlier, later) -%}
    timestampdiff(microsecond, {{ earlier }}, {{ later }}) / 1e6
{%- endmacro %}
