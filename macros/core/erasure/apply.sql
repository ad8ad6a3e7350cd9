{#
    Carries out int_erasures, in the transaction that builds it. It is the only SQL that changes landed lines.
    Every model after it sees the warehouse as if the lines had landed blank.
#}
{% macro apply_erasures() -%}
    {% if execute %}
        {{ record_ids() if run_query('select 1 from ' ~ ref('int_erased_ids') ~ ' limit 1') | length }}
        {% if run_query('select 1 from ' ~ this ~ ' limit 1') | length %}
            {{ unshare_lines('select record_id from ' ~ this) }}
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

    {#- A blanked line must not bring back the members or the version of an order that it replaced.
        With its time, an order's id also tells its later lines that name nobody. #}
    insert into raw.erased_names
    select distinct
        file_id, unnest(list_distinct([{{ erased_hash('name') }}, {{ timed_order_hash('name', 'ordered_at') }}]))
    from (
        select parts.file_id, {{ value_of('contents.fields', 'ordered_at') }} as ordered_at, unnest(case feeds.kind
            when 'segments' then {{ segments_of('contents.fields', 'feeds.segment') }}
            when 'orders' then {{ values_of('contents.fields', 'order_id') }}
        end) as name
        from {{ this }} as erasures
        inner join {{ ref('int_stored_records') }} as records using (record_id)
        inner join {{ this.schema }}.int_contents as contents using (content_key)
        inner join staging.stg_parts as parts on records.part_id = parts.part_id
        inner join staging.stg_feeds as feeds using (feed)
        where erasures.is_blanked and records.is_accepted and records.text_id is null
    );

    {#- Nor may it make an address mailable that it denied, and that another person keeps. #}
    insert into raw.erased_names
    select distinct max_by(file_id, place), {{ erased_hash('key_hash', 'entry.field') }}
    from (
        select
            parts.file_id, ids.key_hash,
            coalesce(contents.rescued_fields, contents.fields) as answers,
            ({{ value_of('answers', 'changed_at') }}, ids.apply_order) as place,
            unnest(answers) as entry
        from {{ this }} as erasures
        inner join {{ ref('int_id_hashes') }} as ids using (record_id)
        anti join {{ ref('int_erased_ids') }} using (key_hash)
        inner join staging.stg_id_types as id_types on ids.id_type = id_types.id_type
        inner join {{ this.schema }}.int_contents as contents using (content_key)
        inner join staging.stg_parts as parts on ids.part_id = parts.part_id
        where erasures.is_blanked and ids.kind = 'consent' and ids.is_standing and id_types.cleaned_as is not null
    )
    where entry.value in ('true', 'false')
    group by key_hash, entry.field
    having max_by(entry.value, place) = 'false';
{%- endmacro %}


{% macro erase_from_landed_lines() -%}
    update raw.own_lines as lines set line = '', cells = null
    from {{ this }} as erasures
    where erasures.is_blanked and erasures.record_id = {{ line_order('lines.part_id', 'lines.line_number') }};

    update raw.own_lines as lines
    set
        line = case
            {#- The mark in the place of a JSON number needs quotes. #}
            when mentions.format in ('jsonl', 'json', 'parquet') then regexp_replace(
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
