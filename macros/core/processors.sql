{# For the models in models/processors/. docs/processors.md shows each in use. #}


{# Trimmed and in lower case. Null if nothing is left. #}
{% macro clean_email(text) -%}
    {{ lower(trimmed('(' ~ text ~ ')')) }}
{%- endmacro %}


{# The SHA-256 of the clean address, in hex: an id of the type `hem`. #}
{% macro hash_email(text) -%}
    {{ sha256(clean_email(text)) }}
{%- endmacro %}


{# A decimal with six places, from an amount with or without a currency sign or code. Null if it is no number. #}
{% macro parse_number(text, decimal_separator='.', thousands_separator=none) -%}
    {#- Those of the rule currency_signs that have letters. A `ref` here would be an input of the user's unit tests. -#}
    {%- set signs -%}
        US$ C$ CA$ A$ AU$ NZ$ HK$ S$ SG$ NT$ MX$ R$ RD$ E£ CN¥ JP¥ Euro Euros kr kr. zł Kč Ft lei лв лв. руб руб. р. грн
        грн. TL Fr Fr. SFr SFr. Rs Rs. Rp RM RMB R KSh S/ S/. 円 元 원 đ
    {%- endset -%}
    {%- set decimal, thousands = literal(decimal_separator), literal(thousands_separator) -%}
    {%- call let('given_text', trimmed('(' ~ text ~ ')')) -%}
        {{ amount(
            'coalesce(' ~ plain_number('given_text', decimal, thousands) ~ ', '
            ~ written_amount('given_text', decimal, thousands, 'true', signs.split()) ~ ')'
        ) }}
    {%- endcall -%}
{%- endmacro %}


{# A date, from text that a rule with this `date_format`, or with none, would read. Null if it does not fit. #}
{% macro parse_date(text, date_format=none, two_digit_years_from=1969) -%}
    {%- call let('parsed_text', parsed_iso_text(text, date_format, 'UTC', two_digit_years_from)) -%}
        {{ written_date('parsed_text') }}
    {%- endcall -%}
{%- endmacro %}


{# A UTC timestamp, likewise. Without an offset, the text is a time in the given zone. #}
{% macro parse_timestamp(text, date_format=none, timezone='UTC', two_digit_years_from=1969) -%}
    {%- call let('parsed_text', parsed_iso_text(text, date_format, timezone, two_digit_years_from)) -%}
        {{ utc_timestamp('parsed_text', literal(timezone)) }}
    {%- endcall -%}
{%- endmacro %}


{% macro parsed_iso_text(text, date_format, timezone, first_year) -%}
    {%- call let('given_text', trimmed('(' ~ text ~ ')')) -%}
        {{ iso_text(
            'given_text', plain_number('given_text', "'.'", 'null'), 'cast(' ~ literal(date_format) ~ ' as string)',
            first_year, literal(timezone), [date_format] if date_format else [], [timezone]
        ) }}
    {%- endcall -%}
{%- endmacro %}
