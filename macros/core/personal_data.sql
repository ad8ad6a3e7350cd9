{# An @, also as a URL or JSON may write it. #}
{% macro at_sign_pattern() -%}
    {{ return('@|%40|\\\\u0040') }}
{%- endmacro %}


{# Whether there is an email address anywhere in a text. The name of a picture, logo@2x.png, is none. #}
{% macro holds_email(text) -%}
    {{ regex_finds(
        regex_remove(text, '@[\\d.]+x\\.'), '[^\\s@/,;:"](?:' ~ at_sign_pattern() ~ ')(?:[\\pL\\pN-]+\\.)+\\pL{2}'
    ) }}
{%- endmacro %}


{# The name of a field for a person's name: first_name, Last Name, BILLINGFULLNAME, surname, fname, name.first. #}
{% macro person_name_pattern() -%}
    {%- set words = 'first|last|full|given|family' -%}
    {{ return(
        '(?i:(?:^|\\PL)(?:' ~ words ~ '|f|l)[ _.-]*names?|(?:' ~ words ~ '|sur|fore)names?|name"?[ _.:{"-]*(?:' ~ words ~ '))[ _]?\\d*'
    ) }}
{%- endmacro %}
