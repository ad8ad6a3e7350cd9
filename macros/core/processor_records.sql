{# {feed: the name of its processor}, from dbt_project.yml. #}
{% macro processors() -%}
    {%- set named = var('processors', none) -%}
    {{ return(named if named is mapping else {}) }}
{%- endmacro %}


{# A table of (feed, record_id, outputs): each distinct row that a processor returns, with its columns as a list. #}
{% macro processor_outputs() -%}
    (
        select
            cast(null as string) as feed,
            cast(null as bigint) as record_id,
            {{ list_of(struct_of(name="''", texts=list_of("''"), value_type="''", is_list='false')) }} as outputs
        where false
        {%- for feed, model_name in processors().items() %}
            union
            select
                {{ literal(feed) }} as feed,
                try_cast(record_id as bigint) as record_id,
                {{ columns_as_list(ref(model_name), 'record_id') }} as outputs
            from {{ ref(model_name) }}
        {%- endfor %}
    )
{%- endmacro %}


{% macro has_processor(feed) -%}
    (false{% for name in processors() %} or {{ feed }} = {{ literal(name) }}{% endfor %})
{%- endmacro %}


{# The fields that tell where a line stands: {name: [its text in a row of int_feed_records, its type]}. #}
{% macro place_fields() -%}
    {{ return({
        '_source_file': ['source_file', 'string'],
        '_archive_member': ['archive_member', 'string'],
        '_file_line_num': ['cast(line_number as string)', 'integer'],
        '_delivery_date': ['cast(delivery_date as string)', 'date'],
    }) }}
{%- endmacro %}


{% macro is_place_field(field) -%}
    ({{ field }} in ('{{ place_fields() | join("', '") }}'))
{%- endmacro %}


{# A field of a row of int_feed_records, as a processor is given it. A caret line's id goes by the name of its type. #}
{% macro given_text(field) -%}
    {%- set is_given = 'entry.field = ' ~ field ~ ' and entry.value <> ' ~ erased_mark() -%}
    case
        when caret_id_type = {{ field }} then caret_id
        {%- for name, (text, _) in place_fields().items() %}
            when {{ field }} = '{{ name }}' and not {{ has_field('fields', literal(name)) }} then {{ text }}
        {%- endfor %}
        else nullif(array_join({{ each('entry in fields', given_value('entry'), where=is_given) }}, ', '), '')
    end
{%- endmacro %}


{# A number of a sheet is given as the feed would write it in CSV, since that is how the processor's text is read. #}
{% macro given_value(entry) -%}
    case
        when {{ entry }}.value_type = 'cell_number' then replace({{ entry }}.value, '.', decimal_separator)
        else {{ entry }}.value
    end
{%- endmacro %}
