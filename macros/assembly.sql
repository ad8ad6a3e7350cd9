{# What a row is joined by: each value of the first key field, with the values of the others. Null if one is empty. #}
{% macro link_keys(fields, key_fields) -%}
    case
        when list_has_all([entry.field for entry in {{ fields }} if entry.value is not null], {{ key_fields }})
            then list_distinct([
                entry.value || case when len({{ key_fields }}) = 1 then '' else array_to_string([
                    chr(31) || list_first([other.value for other in {{ fields }} if other.field = key_field])
                    for key_field in list_slice({{ key_fields }}, 2, -1)
                ], '') end
                for entry in {{ fields }} if entry.field = {{ key_fields }}[1]
            ])
        else [null]
    end
{%- endmacro %}


{# {feed: the name of its processor}, from dbt_project.yml. #}
{% macro processors() -%}
    {%- set named = var('processors', none) -%}
    {{ return(named if named is mapping else {}) }}
{%- endmacro %}


{% macro has_processor(feed) -%}
    list_contains(cast([{% for name in processors() %}{{ literal(name) }}, {% endfor %}] as varchar[]), {{ feed }})
{%- endmacro %}


{# A field of a row of int_feed_records, as a processor is given it. A caret line's id goes by the name of its type. #}
{% macro given_text(field) -%}
    case
        when caret_id_type = {{ field }} then caret_id
        else nullif(
            array_to_string(
                [entry.value for entry in fields if entry.field = {{ field }} and entry.value <> {{ erased_mark() }}], ', '
            ),
            ''
        )
    end
{%- endmacro %}
