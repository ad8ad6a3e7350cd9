{# A field's name, in which a no-break space is a space. config/reading.py does the same to the names in feeds.yml. #}
{% macro field_name(text) -%}
    case
        when {{ strlen(text) }} = length({{ text }}) then {{ text }}
        else {{ regex_replace(text, '[' ~ no_break_spaces() ~ ']', ' ') }}
    end
{%- endmacro %}

{# For a class in a pattern. #}
{% macro no_break_spaces() -%}
    {{ return('\\x{A0}\\x{2007}\\x{202F}') }}
{%- endmacro %}


{# Equal for the spellings of one column name, in a header or in a row that repeats it. #}
{% macro name_key(cell) -%}
    {{ lower(field_name('trim(both concat(chr(34), chr(39)) from coalesce(' ~ cell ~ ", ''))")) }}
{%- endmacro %}


{# A feed's `attribute_prefix` goes before each name that no rule gives. #}
{% macro prefixed_name(prefix, name, has_rule) -%}
    case when {{ has_rule }} then {{ name }} else coalesce({{ prefix }}, '') || {{ name }} end
{%- endmacro %}
