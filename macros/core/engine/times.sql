{# Text read under the first of some strptime formats that it fits, as 2021-01-21T14:25:00.000. Else null. #}
{% macro strptime_text(text, formats) -%}
    {{ return(adapter.dispatch('strptime_text', 'firstparty')(text, formats)) }}
{%- endmacro %}

{% macro default__strptime_text(text, formats) -%}
    strftime(try_strptime({{ text }}, [{% for format in formats %}{{ literal(format) }}, {% endfor %}]), '%Y-%m-%dT%H:%M:%S.%g')
{%- endmacro %}

{# full_iso_text() without an offset as a timestamp, or null. 24:00:00 is the next midnight. #}
{% macro local_timestamp(iso_text) -%}
    {{ return(adapter.dispatch('local_timestamp', 'firstparty')(iso_text)) }}
{%- endmacro %}

{% macro default__local_timestamp(iso_text) -%}
    try_cast({{ iso_text }} as timestamp)
{%- endmacro %}

{#
    The UTC time of full_iso_text(). Without an offset, the text is a time in the given zone.
    Where clocks go back it is the later of the two, and in the hour that they skip it is read as before the change.
#}
{% macro utc_timestamp(iso_text, timezone) -%}
    {{ return(adapter.dispatch('utc_timestamp', 'firstparty')(iso_text, timezone)) }}
{%- endmacro %}

{% macro default__utc_timestamp(iso_text, timezone) -%}
    case
        when regexp_matches({{ iso_text }}, 'T.*[Z+-]') then timezone('UTC', try_cast({{ iso_text }} as timestamptz))
        when {{ timezone }} = 'UTC' then try_cast({{ iso_text }} as timestamp)
        else timezone('UTC', timezone({{ timezone }}, try_cast({{ iso_text }} as timestamp)))
    end
{%- endmacro %}

{% macro seconds_between(earlier, later) -%}
    {{ return(adapter.dispatch('seconds_between', 'firstparty')(earlier, later)) }}
{%- endmacro %}

{% macro default__seconds_between(earlier, later) -%}
    epoch({{ later }} - {{ earlier }})
{%- endmacro %}
