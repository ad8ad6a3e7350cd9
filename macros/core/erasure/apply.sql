{#
    Carries out int_erasures, in the transaction that builds it. It is the only SQL that changes landed lines.
    Every model after it sees the warehouse as if the lines had landed blank.
#}
{% macro apply_erasures() -%}
    {% if execute %}
        insert into raw.erased_ids
        select landing.run_id, ids.key_hash, ids.text_hash, ids.is_owned
        from {{ ref('int_erased_ids') }} as ids cross join staging.landing
        where ids.is_new;
        {% if run_query('select 1 from ' ~ this ~ ' limit 1') | length %}
            {{ record_erasures() }}
            {{ erase_from_stored_work() }}
            {{ erase_from_landed_lines() }}
            {{ forget_copies_of('select record_id from ' ~ this) }}
        {% endif %}
    {% endif %}
{%- endmacro %}


{# In a comment of a model: has it built after any erasure. #}
{% macro after_erasures() -%}
    {{ ref('int_erasures') if can_change_rows() }}
{%- endmacro %}

{% macro record_erasures() -%}
    insert into raw.erasures
    select landing.run_id, parts.file_id, erasures.cause, count(*), false
    from {{ this }} as erasures inner join raw.parts as parts using (part_id) cross join staging.landing
    where erasures.cause is not null
    group by all;

    {#- A blanked line must not bring back the members or the version of an order that it replaced. #}
    insert into raw.erased_names
    select distinct file_id, {{ erased_hash('name') }}
    from (
        select parts.file_id, unnest(case feeds.kind
            when 'segments' then {{ segments_of('contents.fields', 'feeds.segment') }}
            when 'orders' then {{ values_of('contents.fields', 'order_id') }}
        end) as name
        from {{ this }} as erasures
        inner join {{ ref('int_records') }} as records using (record_id)
        inner join {{ this.schema }}.int_contents as contents using (content_key)
        inner join staging.stg_parts as parts on records.part_id = parts.part_id
        inner join staging.stg_feeds as feeds using (feed)
        where erasures.is_blanked and records.is_accepted
    );

    insert into raw.erased_ids
    select distinct landing.run_id, key_hash, key_hash, true
    from (select unnest(key_hashes) as key_hash from {{ ref('int_erased_rows') }}) cross join staging.landing
    where key_hash not in (select key_hash from raw.erased_ids);
{%- endmacro %}


{% macro erase_from_landed_lines() -%}
    update raw.lines as lines set line = '', cells = null
    from {{ this }} as erasures
    where erasures.is_blanked and erasures.record_id = {{ line_order('lines.part_id', 'lines.line_number') }};

    update raw.lines as lines
    set
        line = case
            {#- The mark in the place of a JSON number needs quotes. #}
            when mentions.format = 'jsonl' then regexp_replace(
                {{ without_texts('line', 'mentions.texts') }}, '("\s*:\s*)(\(erased\))', '\1"\2"', 'g'
            )
            else {{ without_texts('line', 'mentions.texts') }}
        end,
        cells = [coalesce({{ without_texts('one_cell', 'mentions.texts') }}, '') for one_cell in cells]
    from (
        select record_id, parts.format, list(text) as texts
        from {{ ref('int_id_mentions') }} inner join {{ this }} as erasures using (record_id)
        inner join raw.parts as parts using (part_id)
        where not erasures.is_blanked
        group by all
    ) as mentions
    where mentions.record_id = {{ line_order('lines.part_id', 'lines.line_number') }};
{%- endmacro %}
