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
