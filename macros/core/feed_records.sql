{#
    A relation of record_id and the named fields of a feed's records, as text. An empty or absent field is null, and
    several values are joined by ', '. The fields in `lists` come as lists of text.
#}
{% macro feed_records(feed, fields=[], lists=[]) -%}
    {%- if execute and feed not in processors() -%}
        {%- do exceptions.warn(
            model.name ~ " gets no records of the feed '" ~ feed ~ "', which is not under `processors` in dbt_project.yml."
        ) -%}
    {%- endif -%}
    (
        select
            record_id
            {%- for name in ([fields] if fields is string else fields) %},
            {{ given_text(lower(literal(name | string | trim))) }} as {{ identifier(name) }}
            {%- endfor %}
            {%- for name in ([lists] if lists is string else lists) %},
            {{ each('entry in fields', given_value('entry'), where='entry.field = ' ~ lower(literal(name | string | trim))) }}
                as {{ identifier(name) }}
            {%- endfor %}
        from {{ ref('int_feed_records') }}
        where int_feed_records.feed = {{ literal(feed) }} and int_feed_records.is_shown
    )
{%- endmacro %}
