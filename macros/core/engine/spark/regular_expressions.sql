{# A pattern for RE2, as a literal that means the same to Java. What cannot be made to is refused. #}
{% macro spark_pattern(pattern) -%}
    {%- set space = '\\t\\n\\f\\r ' -%}
    {%- set respelled = {'\\s': '[' ~ space ~ ']', '\\S': '[^' ~ space ~ ']', '\\v': '\\x0B'} -%}
    {%- for name in 'Alnum Alpha ASCII Blank Cntrl Digit Graph Lower Print Punct Space Upper XDigit'.split() -%}
        {%- do respelled.update({'[:' ~ name | lower ~ ':]': '\\p{' ~ name ~ '}'}) -%}
    {%- endfor -%}
    {%- set escape = '\\\\[pPx]\\{[^}]*\\}|\\\\.' -%}
    {%- set member = escape ~ '|\\[:[a-z]+:\\]|[^\\]]' -%}
    {%- set class, flags = '\\[\\^?\\]?(?:' ~ member ~ ')*\\]', '\\(\\?[a-zA-Z-]*' -%}
    {%- set refused = '\\\\[bBCQ0-7]|\\[.*\\[:(\\^|word)|\\(\\?.*[PUm]|\\\\[pP]\\{\\^?[A-Z][a-z]{2}' -%}
    {%- set pieces = [] -%}
    {%- for token in modules.re.findall('(?s)' ~ [escape, class, flags, '.'] | join('|'), pattern) -%}
        {%- if modules.re.match(refused, token) -%}
            {{ exceptions.raise_compiler_error(
                'The target spark cannot read ' ~ token ~ ' in the pattern ' ~ pattern ~ ' as DuckDB does.'
            ) }}
        {%- elif token.startswith('[') -%}
            {%- do pieces.append('[') -%}
            {%- for one in modules.re.findall('(?s)' ~ member ~ '|.', token[1:]) -%}
                {%- do pieces.append('\\' ~ one if one in '[&' else respelled.get(one, one)) -%}
            {%- endfor -%}
        {%- else -%}
            {%- do pieces.append('\\z' if token == '$' else respelled.get(token, token)) -%}
        {%- endif -%}
    {%- endfor -%}
    {#- Only \n ends a line, (?i) goes beyond ASCII, and an unassigned character is no control character. -#}
    {{ literal('(?du)' ~ pieces | join | replace('\\p{C}', '[\\p{C}&&\\P{Cn}]')) }}
{%- endmacro %}

{% macro spark__is_shaped(text, pattern) -%}
    {%- if pattern.startswith("'") -%}
        {{ regex_finds(text, '\\A(?:' ~ modules.re.sub('(?s)\\\\(.)', '\\1', pattern[1:-1]) ~ ')\\z') }}
    {%- else -%}
        raise_error('The target spark takes a pattern only as a literal.')
    {%- endif -%}
{%- endmacro %}

{% macro spark__regex_replace(text, pattern, replacement) -%}
    {%- set with_dollars = modules.re.sub('\\\\(\\d)', '$\\1', replacement | replace('$', '\\$')) -%}
    regexp_replace({{ text }}, {{ spark_pattern(pattern) }}, {{ literal(with_dollars) }})
{%- endmacro %}

{% macro spark__regex_captures(text, pattern) -%}
    regexp_extract_all({{ text }}, {{ spark_pattern(pattern) }}, 1)
{%- endmacro %}

{% macro spark__regex_finds(text, pattern) -%}
    regexp_like({{ text }}, {{ spark_pattern(pattern) }})
{%- endmacro %}
