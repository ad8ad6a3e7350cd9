{# What `pii: reject` takes for an email address, anywhere in a text. #}
{% macro email_pattern() -%}
    {{ return('[^\\s@/,;:"]@(?:[\\pL\\pN-]+\\.)+\\pL{2}') }}
{%- endmacro %}


{# And for the name of a field that holds a person's name: first_name, Last Name, billingFullName, surname, fname. #}
{% macro person_name_pattern() -%}
    {%- set words = 'First|Last|Full|Given|Family|Sur|Fore' -%}
    {{ return('(?:(?:^|\\PL)(?i:' ~ words ~ '|f|l)|' ~ words ~ ')[ _.-]*(?i:names?)[ _]?\\d*') }}
{%- endmacro %}
