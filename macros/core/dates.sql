{# Text as full ISO 8601 text, read under its date format (null for ISO 8601). Null if it does not fit. #}
{% macro iso_text(text, date_format) -%}
    {#- Engines take a format only as a constant, so there is a branch for each one in use. -#}
    case
        when {{ date_format }} is null then {{ full_iso_text(text) }}
        {%- for java_format in date_formats_in_use(ref('stg_field_rules'), ref('stg_feeds')) %}
            when {{ date_format }} = {{ literal(java_format) }} then {{ to_iso_text(text, java_format) }}
        {%- endfor %}
    end
{%- endmacro %}


{% macro date_formats_in_use(rules, feeds) -%}
    {% set query = 'select date_format from ' ~ rules ~ ' union select date_format from ' ~ feeds %}
    {{ return(rows_of(rules, query) | map(attribute='date_format') | reject('none') | sort) }}
{%- endmacro %}


{# The day that full ISO text names, in whatever zone it was written. #}
{% macro written_date(iso_text) -%}
    case
        when {{ iso_text }} not like '0000%'
            then cast({{ local_timestamp(regex_remove(iso_text, 'Z$|[+-][\\d:]+$')) }} as date)
    end
{%- endmacro %}


{# A timestamp as text: 2021-01-21T14:25:00Z. Null if its year does not fit that form. #}
{% macro timestamp_text(utc_timestamp) -%}
    case
        when year({{ utc_timestamp }}) between 1 and 9999 then replace(cast({{ utc_timestamp }} as string), ' ', 'T') || 'Z'
    end
{%- endmacro %}
