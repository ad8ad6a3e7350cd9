{# Runs after int_stored_records. The steps before it have copies of the lines that `pii: reject` refused. #}
{% macro forget_masked_lines() -%}
    {{ forget_copies_of(
        'select unnest(list_append(linked_ids, record_id)) from ' ~ this ~ ' where is_masked and not is_filtered'
        ~ ' and part_id in (select part_id from ' ~ this.schema ~ '.int_pending_parts)'
    ) }}
{%- endmacro %}


{#
    Removes some records, given as a query of their ids, from all working tables but the stored ones.
    A lake keeps no rows of those at all.
#}
{% macro forget_copies_of(record_ids) -%}
    {% if execute and target.type == 'duckdb' and run_query(record_ids ~ ' limit 1') | length %}
        {% set keyed_tables = run_query("
            select schema_name, table_name, max(lower(column_name)) as key
            from duckdb_columns() semi join duckdb_tables() using (database_name, table_oid)
            where database_name = current_database() and schema_name in ('intermediate', 'rules', 'processors')
                and table_name not in ('int_contents', 'int_stored_records', 'int_erasures')
                and (lower(column_name) = 'record_id' or (column_name = 'content_key' and schema_name <> 'processors'))
            group by all
        ") %}
        create or replace temporary table forgotten as
        with ids (record_id) as ({{ record_ids }})
        select record_id, content_key from ids left join {{ this.schema }}.int_pending_lines using (record_id)
        union
        select record_id, content_key from ids inner join {{ this.schema }}.int_assembled_records using (record_id);
        {% for table in keyed_tables %}
            delete from {{ table.schema_name }}.{{ identifier(table.table_name) }}
            where cast({{ table.key }} as varchar) in (select cast({{ table.key }} as varchar) from forgotten);
        {% endfor %}
        drop table forgotten;
    {% endif %}
{%- endmacro %}
