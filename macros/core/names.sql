{# A name with its numbers padded, so that 9 sorts before 10. name_order.py gives the loaders the same. #}
{% macro sortable_name(name) -%}
    {{ regex_replace(regex_replace(name, '([0-9]+)', '0' * 40 ~ '\\1'), '0*([0-9]{40,})', '\\1') }}
{%- endmacro %}


{# A name's words in lower case, each between spaces: SMSOptOut__c gives ' sms opt out c '. #}
{% macro spaced_words(name) -%}
    {%- set after_capitals = regex_replace(name, '(\\p{Lu})(\\p{Lu}\\p{Ll})', '\\1 \\2') -%}
    {%- set parted = regex_replace(after_capitals, '(\\p{Ll})(\\p{Lu})', '\\1 \\2') -%}
    {{ lower(regex_replace("concat(' ', " ~ parted ~ ", ' ')", '\\P{L}+', ' ')) }}
{%- endmacro %}


{# A name as it is written in a seed. #}
{% macro csv_cell(name) -%}
    case when {{ regex_finds(name, '[",]') }} then concat('"', replace({{ name }}, '"', '""'), '"') else {{ name }} end
{%- endmacro %}
