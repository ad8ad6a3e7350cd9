{# Patterns are written for RE2, as DuckDB reads them. #}

{# Whether the whole text fits the pattern. Here the pattern is a SQL expression, so it may be a column. #}
{% macro is_shaped(text, pattern) -%}
    {{ return(adapter.dispatch('is_shaped', 'firstparty')(text, pattern)) }}
{%- endmacro %}

{% macro default__is_shaped(text, pattern) -%}
    regexp_full_match({{ text }}, {{ pattern }})
{%- endmacro %}


{# The text with each match of the pattern replaced. \1 stands for the first group. #}
{% macro regex_replace(text, pattern, replacement) -%}
    {{ return(adapter.dispatch('regex_replace', 'firstparty')(text, pattern, replacement)) }}
{%- endmacro %}

{% macro default__regex_replace(text, pattern, replacement) -%}
    regexp_replace({{ text }}, {{ literal(pattern) }}, {{ literal(replacement) }}, 'g')
{%- endmacro %}

{# The text without the matches of the pattern. #}
{% macro regex_remove(text, pattern) -%}
    {{ regex_replace(text, pattern, '') }}
{%- endmacro %}

{# What the pattern's first group took in each match, as a list. #}
{% macro regex_captures(text, pattern) -%}
    {{ return(adapter.dispatch('regex_captures', 'firstparty')(text, pattern)) }}
{%- endmacro %}

{% macro default__regex_captures(text, pattern) -%}
    regexp_extract_all({{ text }}, {{ literal(pattern) }}, 1)
{%- endmacro %}


{# The text with each match of the pattern cut down to what its groups took. #}
{% macro regex_groups(text, pattern, group_count) -%}
    {{ regex_replace(text, pattern, '\\' ~ range(1, group_count + 1) | join('\\')) }}
{%- endmacro %}

{# Whether any piece of the text fits the pattern. #}
{% macro regex_finds(text, pattern) -%}
    {{ return(adapter.dispatch('regex_finds', 'firstparty')(text, pattern)) }}
{%- endmacro %}

{% macro default__regex_finds(text, pattern) -%}
    regexp_matches({{ text }}, {{ literal(pattern) }})
{%- endmacro %}
