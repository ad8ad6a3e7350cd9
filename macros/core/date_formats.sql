{# Text read under a format in Java's letters, as ISO 8601 text. Null if it does not fit. #}
{% macro to_iso_text(text, java_format) -%}
    {%- set tokens = modules.re.findall("'(?:[^']|'')*'|y+|M+|d+|H+|h+|m+|s+|S+|X+|.", java_format) -%}
    {#- Spreadsheets drop leading zeros. That is safe to allow unless numbers touch, as in yyyyMMdd. -#}
    {%- set two = '\\d\\d' if modules.re.search('yM|My|Md|dM|dH|dh|Hm|hm', java_format) else '\\d\\d?' -%}
    {%- set hour = '%I' if 'a' in tokens else '%H' -%}
    {%- set offset = '(?:Z|[+-][01]\\d(?::?[0-5]\\d)?)' -%}
    {%- set letters = {
        'yyyy': ('%Y', '\\d{4}'), 'yy': ('%y', '\\d\\d'),
        'MMMM': ('%B', '\\pL+'), 'MMM': ('%b', '\\pL{3}'), 'MM': ('%m', two), 'M': ('%m', '\\d\\d?'),
        'dd': ('%d', two), 'd': ('%d', '\\d\\d?'),
        'HH': ('%H', two), 'H': ('%H', '\\d\\d?'), 'hh': (hour, two), 'h': (hour, '\\d\\d?'),
        'mm': ('%M', '\\d\\d'), 'ss': ('%S', '\\d\\d'), 'SSS': ('%g', '\\d{3}'),
        'a': ('%p', '[AaPp][Mm]'), 'XXX': ('', '(' ~ offset ~ ')'), 'Z': ('', '(' ~ offset ~ ')'),
    } -%}

    {#- strptime is lenient (18 passes for a year), so the text must first have the format's shape. -#}
    {%- set codes, shapes = [], [] -%}
    {%- for token in tokens -%}
        {%- set plain = (token[1:-1] | replace("''", "'") or "'") if token.startswith("'") else token -%}
        {%- set code, shape = letters.get(token, (plain | replace('%', '%%'), modules.re.escape(plain))) -%}
        {%- do codes.append(code) -%}
        {%- do shapes.append(shape) -%}
    {%- endfor -%}

    {#- An offset is cut out, and put back at the end of the ISO text. -#}
    {%- set cut = codes.index('') if '' in codes else codes | length -%}
    {%- set whole = '^(' ~ shapes[:cut] | join ~ ')' ~ (shapes[cut] or '()') ~ '(' ~ shapes[cut + 1:] | join ~ ')$' -%}
    case when {{ regex_finds(text, whole) }} then
        {{ strptime_text(regex_replace(text, whole, '\\1\\3'), [codes | join]) }}
        || {{ regex_replace(text, whole, '\\2') }}
    end
{%- endmacro %}


{#
    A date or time in one spelling, 2021-01-21T14:25:00+01:00, with or without the offset. It reads ISO 8601 and the
    dates that can mean only one day (2021/1/21, 21 Jan 2021). Null for all else.
#}
{% macro full_iso_text(text) -%}
    {%- set day = '^(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)' -%}
    {%- set offset = ' ?([Zz]|UTC|[+-][01]\\d(?::?[0-5]\\d)?)?' -%}
    {%- set spellings = {
        day ~ '$': '\\1-\\2-\\3T00:00:00',
        day ~ '[Tt ](\\d\\d?:\\d\\d:\\d\\d(?:\\.\\d+)?)' ~ offset ~ '$': '\\1-\\2-\\3T\\4\\5',
        day ~ '[Tt ](\\d\\d?:\\d\\d)' ~ offset ~ '$': '\\1-\\2-\\3T\\4:00\\5',
        '^(\\d{4})(\\d\\d)(\\d\\d)$': '\\1-\\2-\\3T00:00:00',
        '^(\\d{4})(\\d\\d)(\\d\\d)T(\\d\\d)(\\d\\d)(\\d\\d)' ~ offset ~ '$': '\\1-\\2-\\3T\\4:\\5:\\6\\7',
    } -%}
    case
        {%- for pattern, rewritten in spellings.items() %}
            when {{ regex_finds(text, pattern) }}
                then replace(upper({{ regex_replace(text, pattern, rewritten) }}), 'UTC', 'Z')
        {%- endfor %}
        when {{ regex_finds(text, '\\D\\d{4}$') }}
            then {{ strptime_text(text, ['%d %b %Y', '%d %B %Y', '%d-%b-%Y', '%b %d, %Y', '%B %d, %Y']) }}
    end
{%- endmacro %}
