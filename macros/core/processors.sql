{# For the models in models/processors/. docs/processors.md shows each in use. #}


{#
    A relation of record_id and the named fields of a feed's records, as text. An empty or absent field is null, and
    several values are joined by ', '. The fields in `lists` come as lists of text.
#}
{% macro feed_records(feed, fields=[], lists=[]) -%}
    {%- if execute and feed not in processors() -%}
        {%- do exceptions.warn(
            model.name ~ " gets no records of the feed '" ~ feed ~ "', which is not under `processors` in dbt_project.yml."
        ) -%}
    {%- endif -%}
    (
        select
            record_id
            {%- for name in ([fields] if fields is string else fields) %},
            {{ given_text(lower(literal(name | string | trim))) }} as {{ identifier(name) }}
            {%- endfor %}
            {%- for name in ([lists] if lists is string else lists) %},
            {{ each('entry in fields', 'entry.value', where='entry.field = ' ~ lower(literal(name | string | trim))) }}
                as {{ identifier(name) }}
            {%- endfor %}
        from {{ ref('int_feed_records') }}
        where int_feed_records.feed = {{ literal(feed) }} and int_feed_records.is_shown
    )
{%- endmacro %}


{# Trimmed and in lower case. Null if nothing is left. #}
{% macro clean_email(text) -%}
    {{ lower(trimmed('(' ~ text ~ ')')) }}
{%- endmacro %}


{# The SHA-256 of the clean address, in hex: an id of the type `hem`. #}
{% macro hash_email(text) -%}
    {{ sha256(clean_email(text)) }}
{%- endmacro %}


{# A decimal with six places, from text with or without a currency sign or code. Null if it is no number. #}
{% macro parse_number(text, decimal_separator='.', thousands_separator=none) -%}
    {%- set digits = without_currency(trimmed('(' ~ text ~ ')')) -%}
    {{ amount(plain_number(digits, literal(decimal_separator), literal(thousands_separator))) }}
{%- endmacro %}


{# A date, from text in a format of Java's letters. Null if it does not fit. #}
{% macro parse_date(text, date_format) -%}
    {{ written_date('(' ~ to_iso_text(trimmed('(' ~ text ~ ')'), date_format) ~ ')') }}
{%- endmacro %}


{# A UTC timestamp, likewise. Without an offset, the text is a time in the given zone. #}
{% macro parse_timestamp(text, date_format, timezone='UTC') -%}
    {{ utc_timestamp('(' ~ to_iso_text(trimmed('(' ~ text ~ ')'), date_format) ~ ')', literal(timezone)) }}
{%- endmacro %}
