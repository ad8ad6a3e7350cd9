{#
    Four incremental models store the costly work under fingerprints of all that went into it.
    These macros are the only bookkeeping they need; docs/developing.md tells the whole story.
#}


{# The keys that an incremental model holds from earlier builds. It lies downstream, so ref() cannot reach it. #}
{% macro stored_keys(model_name, key, key_type) -%}
    {%- set relation = can_change_rows() and adapter.get_relation(this.database, this.schema, model_name) -%}
    select {{ key }} from {{ relation.include(database=false) if relation else '(select cast(null as ' ~ sql_type(key_type) ~ ') as ' ~ key ~ ') as nothing where false' }}
{%- endmacro %}


{# Ends an incremental model, so that building it twice stores nothing twice. #}
{% macro unless_stored(relation_name, key) -%}
    {%- if can_change_rows() and is_incremental() -%}
        where {{ relation_name }}.{{ key }} not in (select stored.{{ key }} from {{ this }} as stored)
    {%- endif -%}
{%- endmacro %}


{# Runs in the transaction that writes the feeds' fingerprints, and removes what was made under other ones. #}
{% macro forget_outdated_work() -%}
    {% if execute and can_change_rows() %}
        {% set summaries = adapter.get_relation(this.database, this.schema, 'int_part_summaries') %}
        {% set records = adapter.get_relation(this.database, this.schema, 'int_records') %}
        {% set contents = adapter.get_relation(this.database, this.schema, 'int_contents') %}
        {% set folds = adapter.get_relation(this.database, this.schema, 'int_folds') %}
        {% set is_current = 'feed_fingerprint in (select feed_fingerprint from ' ~ this ~ ')' %}

        {% if summaries and records and contents and not flags.FULL_REFRESH
            and run_query('select 1 from ' ~ summaries ~ ' where ' ~ is_current ~ ' limit 1') | length %}
            delete from {{ summaries }}
            where not {{ is_current }} or is_provisional or lines_accepted + lines_rejected + lines_filtered <> lines_read
                or part_id not in (select part_id from raw.parts); {#- a reloaded file has new parts #}
            delete from {{ records }} where part_id not in (
                select part_id from {{ summaries }}
                union all
                select part_id from raw.links
                where file_id in (select file_id from {{ summaries }})
                    and part_id in (select part_id from raw.parts where file_id is null)
            );
            delete from {{ contents }} where not {{ is_current }};
        {% else %}
            {# Nothing is of use. Dropping the tables also lets an edited model change its columns. #}
            {% for relation in [summaries, records, contents, folds] if relation %}
                {% do adapter.drop_relation(relation) %}
            {% endfor %}
        {% endif %}
    {% endif %}
{%- endmacro %}


{# Runs after int_assembled_records, and removes the stored records that a processor has since given another content. #}
{% macro forget_changed_records() -%}
    {% set records = execute and can_change_rows() and adapter.get_relation(this.database, this.schema, 'int_records') %}
    {% set summaries = records and adapter.get_relation(this.database, this.schema, 'int_part_summaries') %}
    {% if records and summaries %}
        {% set changed %}
            from {{ this }} as assembled inner join {{ records }} as stored using (record_id)
            where assembled.content_key <> stored.content_key
        {% endset %}
        delete from {{ summaries }} where part_id in (select assembled.part_id {{ changed }});
        delete from {{ records }} where record_id in (select record_id {{ changed }});
    {% endif %}
{%- endmacro %}


{% macro forget_unused_contents() -%}
    {% if can_change_rows() %}
        delete from {{ this.schema }}.int_contents
        where content_key not in (select content_key from {{ this.schema }}.int_records);
    {% endif %}
{%- endmacro %}

{% macro forget_unused_folds(steps) -%}
    {% if can_change_rows() %}
        delete from {{ this }} where fold_key not in (select fold_key from {{ steps }})
    {% endif %}
{%- endmacro %}
