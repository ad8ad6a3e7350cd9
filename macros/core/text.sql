{# Without outer white space; null if nothing else is there. trim() would leave tabs and line ends. #}
{% macro trimmed(text) -%}
    case
        {#- Most text starts and ends with a visible ASCII character, and needs no regular expression. #}
        when ascii({{ text }}) between 33 and 126 and ascii(right({{ text }}, 1)) between 33 and 126 then {{ text }}
        else nullif({{ regex_remove(text, '^[\\s\\p{Zs}]+|[\\s\\p{Zs}]+$') }}, '')
    end
{%- endmacro %}


{# A piece of a customer's text, quoted for a message. #}
{% macro excerpt(text) -%}
    concat('"', left({{ text }}, 60), case when length({{ text }}) > 60 then '...' else '' end, '"')
{%- endmacro %}


{# A yes-or-no cell of a seed. Blank is no. #}
{% macro is_yes(text) -%}
    coalesce(lower({{ text }}) in ('true', 'yes'), false)
{%- endmacro %}
