{#
    Some models store the costly work under keys of all that went into it. The plugin decides when a key changes, and
    that a stored model runs only on current inputs: see docs/developing.md. These macros do the rest.
#}


{# What stands for the SQL, seeds and vars behind a work, such as `lines` or `folds`. #}
{% macro work_key(work) -%}
    (select work_keys.key from {{ source('builds', 'work_keys') }} as work_keys where work_keys.work = '{{ work }}')
{%- endmacro %}


{# A stored model's table, if there is one. It may lie downstream, where ref() cannot reach it. #}
{% macro stored_table(model_name) -%}
    {{ return(lasting_table(this.schema, model_name)) }}
{%- endmacro %}


{# The keys that a stored model holds from earlier builds. #}
{% macro stored_keys(model_name, key, key_type, where='true') -%}
    {%- if stored_table(model_name) -%}
        select {{ key }} from {{ stored_table(model_name) }} where {{ where }}
    {%- else -%}
        select cast(null as {{ sql_type(key_type) }}) as {{ key }} where false
    {%- endif -%}
{%- endmacro %}


{# Whether a stored row is of its feed's present fingerprint. #}
{% macro is_read_under(fingerprints) -%}
    feed_fingerprint in (select feed_fingerprint from {{ fingerprints }})
{%- endmacro %}


{# The parts that have been read so. A reloaded file has new parts. #}
{% macro finished_parts(fingerprints) -%}
    {%- set is_current = is_read_under(fingerprints) ~ ' and part_id in (select part_id from raw.parts)' -%}
    {{ stored_keys('int_part_summaries', 'part_id', 'bigint', is_current) }}
{%- endmacro %}


{# The texts likewise. #}
{% macro finished_texts(fingerprints) -%}
    {{ stored_keys('int_stored_records', 'text_id', 'bigint', 'text_id is not null and ' ~ is_read_under(fingerprints)) }}
{%- endmacro %}


{# What tells a line's row in int_stored_records. #}
{% macro stored_record_key(relation_name) -%}
    coalesce(-{{ relation_name }}.text_id, {{ relation_name }}.record_id)
{%- endmacro %}


{# Ends a stored model, so that building it twice stores nothing twice. #}
{% macro unless_stored(relation_name, key) -%}
    {%- if stored_table(this.identifier) -%}
        where not exists (select 1 from {{ this }} as stored where stored.{{ key }} = {{ relation_name }}.{{ key }})
    {%- endif -%}
{%- endmacro %}


{# Runs in the transaction that writes int_stored_records, and makes room for the records that were read anew. #}
{% macro forget_replaced_records(fingerprints, assembled) -%}
    {% set records, summaries = stored_table('int_stored_records'), stored_table('int_part_summaries') %}
    {% if records and summaries %}
        {#- A processor has since given these another content. #}
        {% set changed %}
            from {{ assembled }} as assembled inner join {{ records }} as earlier on assembled.record_id = earlier.record_id
            where earlier.text_id is null and assembled.content_key <> earlier.content_key
        {% endset %}
        {% call delete_from(summaries) %}part_id not in ({{ finished_parts(fingerprints) }}){% endcall %}
        {% call delete_from(records) %}
            text_id is null and part_id not in (
                select part_id from {{ summaries }}
                union all
                select part_id from raw.links
                where file_id in (select file_id from {{ summaries }})
                    and part_id in (select part_id from raw.parts where file_id is null)
            )
        {% endcall %}
        {% if may_have_rows(assembled) == 'true' %}
            {% call delete_from(summaries) %}part_id in (select assembled.part_id {{ changed }}){% endcall %}
            {% call delete_from(records) %}record_id in (select assembled.record_id {{ changed }}){% endcall %}
        {% endif %}
    {% elif records %}
        {% call delete_from(records) %}text_id is null{% endcall %}
    {% elif summaries %}
        {% call delete_from(summaries) %}true{% endcall %}
    {% endif %}
    {% if records %}
        {% call delete_from(records) %}text_id is not null and not {{ is_read_under(fingerprints) }}{% endcall %}
        {% call delete_from(records) %}{{ is_of_a_deleted_text() }}{% endcall %}
    {% endif %}
{%- endmacro %}


{% macro is_of_a_deleted_text() -%}
    text_id is not null and not exists (select 1 from raw.texts as texts where texts.text_id = stored.text_id)
{%- endmacro %}


{# Runs before a model stores work by delivery. What is left counts under the work's present key. #}
{% macro forget_other_deliveries(key, wanted) -%}
    {% if stored_table(this.identifier) %}
        {% call delete_from(this) %}
            work_key <> {{ work_key('deliveries') }}
            or not exists (select 1 from {{ wanted }} as wanted where wanted.{{ key }} = stored.{{ key }})
        {% endcall %}
    {% endif %}
{%- endmacro %}


{# Runs in the transaction that writes int_profile_rows. #}
{% macro forget_other_profiles(versions) -%}
    {% if stored_table(this.identifier) %}
        {% call delete_from(this) %}
            not exists (select 1 from {{ versions }} as versions where versions.row_key = stored.firstparty_row_key)
        {% endcall %}
    {% endif %}
{%- endmacro %}


{# Runs in the transaction that writes int_profile_keys, from when on no result reads these rows. #}
{% macro forget_unused_work(records, contents, folds) -%}
    {% call delete_from(contents) %}
        not exists (select 1 from {{ records }} as records where records.content_key = stored.content_key)
    {% endcall %}
    {% call delete_from(folds) %}
        not exists (select 1 from {{ this }} as profiles where profiles.fold_key = stored.fold_key)
    {% endcall %}
{%- endmacro %}
