{#
    Four incremental models store the costly work under fingerprints of all that went into it.
    These macros are the only bookkeeping they need; docs/architecture.md tells the whole story.
#}


{# The keys that an incremental model holds from earlier builds. It lies downstream, so ref() cannot reach it. #}
{% macro stored_keys(model_name, key, key_type) -%}
    {%- set relation = adapter.get_relation(this.database, this.schema, model_name) -%}
    select {{ key }} from {{ relation.include(database=false) if relation else '(select cast(null as ' ~ key_type ~ ') as ' ~ key ~ ') as nothing where false' }}
{%- endmacro %}


{# Ends an incremental model, so that building it twice stores nothing twice. #}
{% macro unless_stored(relation_name, key) -%}
    {%- if is_incremental() -%}
        where not exists (select 1 from {{ this }} as stored where stored.{{ key }} = {{ relation_name }}.{{ key }})
    {%- endif -%}
{%- endmacro %}


{# Runs in the transaction that writes the feeds' fingerprints, and removes what was made under other ones. #}
{% macro forget_outdated_work() -%}
    {% if execute %}
        {% set summaries = adapter.get_relation(this.database, this.schema, 'int_part_summaries') %}
        {% set records = adapter.get_relation(this.database, this.schema, 'int_records') %}
        {% set contents = adapter.get_relation(this.database, this.schema, 'int_contents') %}
        {% set folds = adapter.get_relation(this.database, this.schema, 'int_folds') %}
        {% set is_current = 'feed_fingerprint in (select feed_fingerprint from ' ~ this ~ ')' %}

        {% if summaries and records and contents and not flags.FULL_REFRESH
            and run_query('select 1 from ' ~ summaries ~ ' where ' ~ is_current ~ ' limit 1') | length %}
            delete from {{ summaries }}
            where not {{ is_current }} or lines_accepted + lines_rejected <> lines_read
                or part_id not in (select part_id from raw.parts); {#- a reloaded file has new parts #}
            delete from {{ records }} where part_id not in (select part_id from {{ summaries }});
            delete from {{ contents }} where not {{ is_current }};
        {% else %}
            {# Nothing is of use. Dropping the tables also lets an edited model change its columns. #}
            {% for relation in [summaries, records, contents, folds] if relation %}
                {% do adapter.drop_relation(relation) %}
            {% endfor %}
        {% endif %}
    {% endif %}
{%- endmacro %}
