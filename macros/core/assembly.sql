{# The entries of a row's key fields, each cleaned as an id is. #}
{% macro key_entries(fields, key_fields) -%}
    {%- set delivered = each(
        'entry in ' ~ fields, where='array_contains(' ~ key_fields ~ ', entry.field)', result=struct_of(
            field='entry.field', name='entry.name', value=with_lost_digits_shown('entry.value', 'entry.value_type')
        )
    ) -%}
    {{ each('entry in ' ~ delivered, struct_of(field='entry.field', name='entry.name', value=plain_id('entry.value'))) }}
{%- endmacro %}


{#
    What a row is joined by, from its key_entries: each value of the first key field, with the values of the others.
    Null if one is empty, or has lost its digits.
#}
{% macro link_keys(fields, key_fields) -%}
    {%- set filled_fields = each('entry in ' ~ fields, 'entry.field', where='not ' ~ has_lost_digits('entry.value')) -%}
    {%- set other_values -%}
        {%- call each('key_field in ' ~ list_slice(key_fields, 2)) -%}
            chr(31) || {{ item_at(each('other in ' ~ fields, 'other.value', where='other.field = key_field'), 1) }}
        {%- endcall -%}
    {%- endset -%}
    {%- set keys -%}
        {%- call each('entry in ' ~ fields, where='entry.field = ' ~ item_at(key_fields, 1)) -%}
            entry.value
            || case when cardinality({{ key_fields }}) = 1 then '' else array_join({{ other_values }}, '') end
        {%- endcall -%}
    {%- endset -%}
    {%- set only_value = item_at(fields, 1) ~ '.value' -%}
    case
        {#- Most keys are one value. #}
        when cardinality({{ key_fields }}) = 1 and cardinality({{ fields }}) = 1
            then {{ list_of('case when not ' ~ has_lost_digits(only_value) ~ ' then ' ~ only_value ~ ' end') }}
        when {{ list_has_all(filled_fields, key_fields) }} then {{ list_distinct(keys) }}
        else {{ list_of('null') }}
    end
{%- endmacro %}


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


{% macro has_field(fields, field) -%}
    array_contains({{ each('entry in ' ~ fields, 'entry.field') }}, {{ field }})
{%- endmacro %}
