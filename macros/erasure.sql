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


{% macro record_erasures() -%}
    insert into raw.erasures
    select landing.run_id, parts.file_id, erasures.cause, count(*), false
    from {{ this }} as erasures inner join raw.parts as parts using (part_id) cross join staging.landing
    where erasures.cause is not null
    group by all;

    insert into raw.erased_segments
    select distinct parts.file_id, unnest({{ segments_of('contents.fields', 'feeds.segment') }})
    from {{ this }} as erasures
    inner join {{ ref('int_records') }} as records using (record_id)
    inner join {{ this.schema }}.int_contents as contents using (content_key)
    inner join staging.stg_parts as parts on records.part_id = parts.part_id
    inner join staging.stg_feeds as feeds using (feed)
    where erasures.is_blanked and records.is_accepted and feeds.kind = 'segments';

    insert into raw.erased_ids
    select distinct landing.run_id, {{ erased_row_hash('lines.line') }}, {{ erased_row_hash('lines.line') }}, true
    from {{ this }} as erasures
    inner join raw.lines as lines on erasures.record_id = {{ line_order('lines.part_id', 'lines.line_number') }}
    cross join staging.landing
    where erasures.cause = 'linked_row'
        and erasures.part_id in (select part_id from staging.stg_linked_parts where not is_paired)
        and {{ erased_row_hash('lines.line') }} not in (select text_hash from raw.erased_ids);
{%- endmacro %}


{#
    The record of another person gets a content without the erased ids, and without its linked fields if one of its
    rows was blanked. That is provisional: the next build reads the line again.
#}
{% macro erase_from_stored_work() -%}
    {%- set records, contents = ref('int_records'), this.schema ~ '.int_contents' -%}
    create or replace temporary table mended as
    with lines as (
        select record_id, unnest(list_append(records.linked_ids, record_id)) as line_id
        from {{ this }} as erasures inner join {{ records }} as records using (record_id)
        where not erasures.is_blanked
    ),

    findings as (
        select
            lines.record_id,
            list_distinct(list(mentions.text)) as texts,
            bool_or(erasures.is_blanked) as has_lost_a_row
        from lines
        left join {{ ref('int_id_mentions') }} as mentions on lines.line_id = mentions.record_id
        left join {{ this }} as erasures on lines.line_id = erasures.record_id
        group by lines.record_id
    ),

    erased_ids as (
        select record_id, list(id_position) as positions
        from {{ ref('int_id_hashes') }} semi join {{ ref('int_erased_ids') }} using (key_hash)
        group by record_id
    )

    select records.record_id, contents.* replace (
        {{ fingerprint('contents.content_key', 'records.record_id') }} as content_key,
        list_filter(contents.ids, lambda id, position: position = 1 or not (
            list_contains(coalesce(erased_ids.positions, []), position)
            or list_contains([lower(text) for text in texts], lower(id.id_value))
        )) as ids,
        [
            struct_update(entry, value := case when entry.value is not null then {{ without_texts('entry.value', 'texts') }} end)
            for entry in contents.fields if entry.places is null or not has_lost_a_row
        ] as fields,
        [
            struct_update(problem, message := {{ without_texts('problem.message', 'texts') }})
            for problem in contents.problems
        ] as problems,
        case when why_id_ignored is not null then {{ without_texts('why_id_ignored', 'texts') }} end as why_id_ignored
    )
    from findings
    inner join {{ records }} as records using (record_id)
    inner join {{ contents }} as contents using (content_key)
    left join erased_ids using (record_id);

    update mended set meaning_key = {{ meaning_key('ids', 'fields') }} where meaning_key is not null;
    insert into {{ contents }} by name select * exclude (record_id) from mended;
    update {{ records }} as records
    set content_key = mended.content_key, ids = mended.ids, meaning_key = mended.meaning_key, is_provisional = true
    from mended where records.record_id = mended.record_id;
    drop table mended;

    delete from {{ records }} where record_id in (select record_id from {{ this }} where is_blanked);
    {{ forget_unused_contents() }}
    {% set summaries = adapter.get_relation(this.database, this.schema, 'int_part_summaries') %}
    {% if summaries %}
        delete from {{ summaries }} where part_id in (select part_id from {{ this }});
    {% endif %}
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
