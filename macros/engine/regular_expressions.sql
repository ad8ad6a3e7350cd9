{# Whether the whole text fits the pattern. Here the pattern is a SQL expression, so it may be a column. #}
{% macro is_shaped(text, pattern) -%}
    {{ return(adapter.dispatch('is_shaped', 'firstparty')(text, pattern)) }}
{%- endmacro %}

{% macro default__is_shaped(text, pattern) -%}
    regexp_full_match({{ text }}, {{ pattern }})
{%- endmacro %}


{# The text without the matches of the pattern. #}
{% macro regex_remove(text, pattern) -%}
    {{ return(adapter.dispatch('regex_remove', 'firstparty')(text, pattern)) }}
{%- endmacro %}

{% macro default__regex_remove(text, pattern) -%}
    regexp_replace({{ text }}, {{ literal(pattern) }}, '', 'g')
{%- endmacro %}


{# What the pattern's first group took in each match, as a list. #}
{% macro regex_captures(text, pattern) -%}
    {{ return(adapter.dispatch('regex_captures', 'firstparty')(text, pattern)) }}
{%- endmacro %}

{% macro default__regex_captures(text, pattern) -%}
    regexp_extract_all({{ text }}, {{ literal(pattern) }}, 1)
{%- endmacro %}
