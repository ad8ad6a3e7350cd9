{# The ISO text of ISO 8601, and of 2021/1/21. Null for all else. Most dates are such, and need no more. #}
{% macro plain_iso_text(text) -%}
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
        when {{ is_shaped(text, literal('\\d{4}-\\d\\d-\\d\\d')) }} then {{ text }} || 'T00:00:00'
        when {{ is_shaped(text, literal('\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\dZ?')) }}
            then replace({{ text }}, ' ', 'T')
        {%- for pattern, rewritten in spellings.items() %}
            when {{ regex_finds(text, pattern) }}
                then replace(upper({{ regex_replace(text, pattern, rewritten) }}), 'UTC', 'Z')
        {%- endfor %}
    end
{%- endmacro %}


{# Other text is cut into these parts, joined by |. The month may be a name, and the half of the day is A or P. #}
{% macro time_part_names() -%}
    {{ return(['year', 'month', 'day', 'hour', 'minute', 'second', 'fraction', 'half', 'zone']) }}
{%- endmacro %}


{% macro time_patterns() -%}
    {%- set offset = '[+-][01]\\d(?::?[0-5]\\d)?' -%}
    {{ return({
        'offset': '(Z|' ~ offset ~ ')',
        'zone': '((?:GMT|UTC)?' ~ offset ~ '|(?:GMT|UTC)[+-]\\d(?::[0-5]\\d)?|[A-Z]{3,5}|UT|Z)',
        'half': '([AP])\\.? ?M\\.?',
        'weekday': '(?:(?:MON|TUES?|WED(?:NES)?|THU(?:RS?)?|FRI|SAT(?:UR)?|SUN)(?:DAY)?)',
    }) }}
{%- endmacro %}


{# The parts of text in a format of Java's letters, in the given layout. Null if it does not fit. #}
{% macro formatted_parts(text, java_format, layout='{}|{}|{}|{}|{}|{}|{}|{}|{}') -%}
    {%- set pattern = time_patterns() -%}
    {#- Spreadsheets drop leading zeros. That is safe to allow unless numbers touch, as in yyyyMMdd. -#}
    {%- set two = '(\\d\\d)' if modules.re.search('yM|My|Md|dM|dH|dh|Hm|hm', java_format) else '(\\d\\d?)' -%}
    {%- set letters = {
        'yyyy': ('year', '(\\d{4})'), 'yy': ('year', '(\\d\\d)'),
        'MMMM': ('month', '([A-Z]{3,9})'), 'MMM': ('month', '(SEPT|[A-Z]{3})'),
        'MM': ('month', two), 'M': ('month', '(\\d\\d?)'), 'dd': ('day', two), 'd': ('day', '(\\d\\d?)'),
        'HH': ('hour', two), 'H': ('hour', '(\\d\\d?)'), 'hh': ('hour', two), 'h': ('hour', '(\\d\\d?)'),
        'mm': ('minute', '(\\d\\d)'), 'ss': ('second', '(\\d\\d)'), 'a': ('half', pattern.half),
        'X': ('zone', pattern.offset), 'XX': ('zone', pattern.offset), 'XXX': ('zone', pattern.offset),
        'Z': ('zone', pattern.offset), 'z': ('zone', pattern.zone),
        'EEE': (none, pattern.weekday), 'EEEE': (none, pattern.weekday),
    } -%}
    {%- for count in range(1, 10) -%}
        {%- do letters.update({'S' * count: ('fraction', '(\\d{' ~ count ~ '})')}) -%}
    {%- endfor -%}

    {%- set shapes, groups = [], {} -%}
    {%- for token in modules.re.findall("'(?:[^']|'')*'|y+|M+|d+|H+|h+|m+|s+|S+|X+|E+|.", java_format) -%}
        {%- set plain = (token[1:-1] | replace("''", "'") or "'") if token.startswith("'") else token -%}
        {%- set as_it_is = modules.re.sub('\\\\?\\s', '[\\\\s\\\\p{Zs}]+', modules.re.escape(plain)) -%}
        {%- set part, shape = letters.get(token, (none, as_it_is)) -%}
        {%- do shapes.append(shape) -%}
        {%- do groups.update({part: '\\' ~ (groups | length + 1)} if part else {}) -%}
    {%- endfor -%}
    {%- set whole, parts = '(?i)^' ~ shapes | join ~ '$', [] -%}
    {%- set defaults = {'year': '1900', 'month': '1', 'day': '1', 'hour': '00', 'minute': '00', 'second': '00'} -%}
    {%- for name in time_part_names() -%}
        {%- do parts.append(groups.get(name) or defaults.get(name, '')) -%}
    {%- endfor -%}
    case when {{ regex_finds(text, whole) }} then {{ regex_replace(text, whole, layout.format(*parts)) }} end
{%- endmacro %}


{# The parts of text that can mean only one day or time, such as a mail header's. Null for all else. #}
{% macro spelled_parts(text) -%}
    {%- set pattern = time_patterns() -%}
    {%- set month, day = '([A-Z]{3,9})\\.?', '(\\d\\d?)(?:ST|ND|RD|TH|\\.)?' -%}
    {#- Each brings it nearer to 2021-JAN-21 2:25 PM. -#}
    {%- set steps = [
        ('[\\s\\p{Zs}]+', ' '),
        ('^' ~ pattern.weekday ~ '\\.?(?:, ?| )', ''),
        ('^([A-Z]{3} \\d\\d?) (\\d\\d?:.*) (\\d{4})$', '\\1 \\3 \\2'),
        ('^' ~ month ~ '[ /-]' ~ day ~ '(?:, ?|[ /-])(\\d{4})', '\\3-\\1-\\2'),
        ('^' ~ day ~ '(?: OF |[ /-])?' ~ month ~ ',?[ /-]?(\\d{4})', '\\3-\\2-\\1'),
        (' (\\d\\d?) ?([AP]\\.? ?M)', ' \\1:00 \\2'),
    ] -%}
    {%- set tidy = namespace(text="replace(upper(" ~ text ~ "), '−', '-')") -%}
    {%- for found, rewritten in steps -%}
        {%- set tidy.text = regex_replace(tidy.text, found, rewritten) -%}
    {%- endfor -%}
    {%- set clock = '(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d+))?)?(?: ?' ~ pattern.half ~ ')?' -%}
    {#- Browsers and some languages name the zone once more after its offset. -#}
    {%- set zone = '(?: ?' ~ pattern.zone ~ '(?: ?\\([^()]*\\)|\\[[^\\]]*\\]| [A-Z]{3,5})?)?' -%}
    {%- set time = '(?:[T:]|,? (?:AT |- )?)' ~ clock ~ zone -%}
    {%- set whole = '^(\\d{4})[-/. ](\\d\\d?|[A-Z]{3,9})[-/. ](\\d\\d?)(?:' ~ time ~ ')?$' -%}
    {%- call let('tidy_text', tidy.text) -%}
        case
            when {{ regex_finds('tidy_text', whole) }}
                then {{ regex_replace('tidy_text', whole, '\\' ~ range(1, 10) | join('|\\')) }}
        end
    {%- endcall -%}
{%- endmacro %}
