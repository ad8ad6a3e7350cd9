{# The key of an {id_type, id_value}. A profile_id is the key of the profile's first id, so this must never change. #}
{% macro id_key(id) -%}
    {{ fingerprint(id ~ '.id_type', id ~ '.id_value') }}
{%- endmacro %}


{# An id with its key in the place of its value. #}
{% macro masked_id(id) -%}
    {{ struct_of(id_rank=id ~ '.id_rank', id_type=id ~ '.id_type', id_value='cast(' ~ id_key(id) ~ ' as string)') }}
{%- endmacro %}

{# The key of an id of a stored line. A masked line has the key in the place of the value. #}
{% macro stored_id_key(id, is_masked) -%}
    case when {{ is_masked }} then cast({{ id }}.id_value as {{ sql_type('uuid') }}) else {{ id_key(id) }} end
{%- endmacro %}


{# Null without a pattern. One that is a column would be compiled for each row, so there is a branch for each in use. #}
{% macro fits_id_pattern(id_value, pattern, feed_ids) -%}
    case
        when {{ pattern }} is null then null
        {%- for row in rows_of(feed_ids, 'select distinct pattern from ' ~ feed_ids ~ ' where pattern is not null') %}
            when {{ pattern }} = {{ literal(row.pattern) }} then {{ is_shaped(id_value, literal(row.pattern)) }}
        {%- endfor %}
        else {{ is_shaped(id_value, pattern) }}
    end
{%- endmacro %}


{# An id without what spreadsheets and pasting add: invisible characters, guards such as ="007" and '007, and a .0. #}
{% macro plain_id(text) -%}
    {%- set visible = regex_remove(nfc_normalize(text), '[\\p{Cf}\\x{FE00}-\\x{FE0F}\\x00-\\x08\\x0E-\\x1F\\x7F]') -%}
    {%- set space = '[\\s\\p{Zs}]*' -%}
    {%- set guards = '^' ~ space ~ '(?:="' ~ space ~ '(.*?)' ~ space ~ '"|\'' ~ space ~ "(.*?)" ~ space ~ "'?|(.*?))" ~ space ~ '$' -%}
    {#- 1.000 may be a thousand. -#}
    {%- set whole_number = '^([+-]?\\d+)[.,](?:00?|0{4,})$|^([+-]?\\d{4,})[.,]000$' -%}
    case
        {#- Most ids are plain already. #}
        when not {{ regex_finds(text, "[^ -~]|^[=']|[.,]0+$") }} then {{ text }}
        else nullif({{ regex_groups(regex_groups(visible, guards, 3), whole_number, 2) }}, '')
    end
{%- endmacro %}


{# Whether a plain id is a number that a spreadsheet has rounded, as 7.41235E+12 is. 7E12 may be an id. #}
{% macro has_lost_digits(text) -%}
    {{ is_shaped(text, literal('[+-]?\\d+(?:[.,]\\d+[eE]\\+?|[eE]\\+)\\d{1,3}')) }}
{%- endmacro %}


{#
    A number that has lost digits, with the exponent by which an id is known to have. A spreadsheet keeps 15 digits,
    and a float is exact below 2^53.
#}
{% macro with_lost_digits_shown(value, value_type) -%}
    case
        when {{ value_type }} not in ('cell_number', 'float') then {{ value }}
        when
            case
                when {{ value_type }} = 'cell_number' then {{ is_shaped(value, literal('\\d{15}0+')) }}
                when {{ is_shaped(value, literal('\\d{16,}\\.0')) }} then try_cast({{ value }} as double) >= 9007199254740992
            end
            then concat(left({{ value }}, 1), '.', substr({{ value }}, 2, 14), 'E+', length(split_part({{ value }}, '.', 1)) - 1)
        else {{ value }}
    end
{%- endmacro %}


{# A table of (id_key, first_key): each id that the query links(id_key, linked_key) connects to one that landed earlier. #}
{% macro first_connected_ids(links, known_ids) -%}
    {%- set numbered -%}
        select one.seniority as one, other.seniority as other
        from ({{ links }}) as pairs
        inner join {{ known_ids }} as one on pairs.id_key = one.id_key
        inner join {{ known_ids }} as other on pairs.linked_key = other.id_key
    {%- endset -%}
    (
        select ids.id_key, first_ids.id_key as first_key
        from {{ lowest_connected_nodes(numbered) }} as nodes
        inner join {{ known_ids }} as ids on nodes.node = ids.seniority
        inner join {{ known_ids }} as first_ids on nodes.lowest_node = first_ids.seniority
        where nodes.node <> nodes.lowest_node
    )
{%- endmacro %}


{# What tells devices apart. A UUID has no letter case. #}
{% macro device_key(text) -%}
    case when {{ is_shaped(text, literal('[0-9A-Fa-f-]{36}')) }} then lower({{ text }}) else {{ text }} end
{%- endmacro %}


{# The id types that any feed has, the best first. #}
{% macro id_types_in(feed_ids) -%}
    {%- set rows = rows_of(feed_ids, 'select distinct id_type, id_rank from ' ~ feed_ids ~ ' order by id_rank') -%}
    {{ return(rows | map(attribute='id_type') | list) }}
{%- endmacro %}
