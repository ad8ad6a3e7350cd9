{# Without outer white space; null if nothing else is there. trim() alone leaves tabs and line ends, but is quicker. #}
{% macro trimmed(text) -%}
    nullif(
        case
            when contains({{ text }}, chr(9)) or contains({{ text }}, chr(10)) or contains({{ text }}, chr(13))
                then {{ regex_remove(text, '^[\\s\\p{Zs}]+|[\\s\\p{Zs}]+$') }}
            else trim({{ text }})
        end,
        ''
    )
{%- endmacro %}


{# A piece of a customer's text, quoted for a message. #}
{% macro excerpt(text) -%}
    concat('"', left({{ text }}, 60), case when length({{ text }}) > 60 then '...' end, '"')
{%- endmacro %}


{# A yes-or-no cell of a seed. Blank is no. #}
{% macro is_yes(text) -%}
    coalesce(lower(trim({{ text }})) in ('true', 'yes'), false)
{%- endmacro %}


{# The rows of a query, for the two places where data decides the shape of SQL. None before the first build. #}
{% macro rows_of(relation, query) -%}
    {{ return(run_query(query).rows if execute and load_relation(relation) else []) }}
{%- endmacro %}
