{#
    The record of another person gets a content without the erased ids, and without its linked fields if one of its
    rows was blanked. That is provisional: the next build reads the line again.
#}
{% macro erase_from_stored_work() -%}
    {%- set records, contents = ref('int_stored_records'), this.schema ~ '.int_contents' -%}
    create or replace temporary table mended as
    with lines as (
        select record_id, unnest(list_append(records.linked_ids, record_id)) as line_id
        from {{ this }} as erasures inner join {{ records }} as records using (record_id)
        where not erasures.is_blanked and records.text_id is null
    ),

    findings as (
        select
            lines.record_id,
            list_distinct(flatten(list([mentions.text, {{ unescaped('mentions.text') }}]))) as texts,
            bool_or(erasures.is_blanked) as has_lost_a_row
        from lines
        left join {{ this }} as erasures on lines.line_id = erasures.record_id
        left join {{ ref('int_id_mentions') }} as mentions on lines.line_id = mentions.record_id and not erasures.is_blanked
        group by lines.record_id
    ),

    erased_ids as (
        select record_id, list(id_position) as positions, list(id_value) as id_values
        from {{ ref('int_id_hashes') }} semi join {{ ref('int_erased_ids') }} using (key_hash)
        group by record_id
    )

    select records.record_id, contents.* replace (
        {{ fingerprint('contents.content_key', 'records.record_id') }} as content_key,
        list_filter(contents.ids, lambda id, position: position = 1 or not (
            list_contains(coalesce(erased_ids.positions, []), position)
            or list_contains([lower(text) for text in texts], lower(id.id_value))
        )) as ids,
        nullif([
            id for id in contents.respelled_ids
            if not list_contains(coalesce(erased_ids.id_values, []), id.id_value)
                and not list_has_any([lower(text) for text in texts], [lower(id.id_value), lower(id.delivered_value)])
        ], []) as respelled_ids,
        [
            struct_update(entry, value := case when entry.value is not null then {{ without_texts('entry.value', 'texts') }} end)
            for entry in contents.fields if entry.places is null or not has_lost_a_row
        ] as fields,
        [
            struct_update(entry, value := {{ without_texts('entry.value', 'texts') }})
            for entry in contents.rescued_fields
        ] as rescued_fields,
        [
            struct_update(problem, message := {{ without_texts('problem.message', 'texts') }})
            for problem in contents.problems
        ] as problems,
        case when why_id_ignored is not null then {{ without_texts('why_id_ignored', 'texts') }} end as why_id_ignored
    )
    from findings
    inner join {{ records }} as records using (record_id)
    inner join {{ contents }} as contents using (content_key)
    left join erased_ids using (record_id)
    where records.text_id is null;

    update mended set meaning_key = {{ meaning_key('ids', 'fields') }} where meaning_key is not null;
    insert into {{ contents }} by name select * exclude (record_id) from mended;
    update {{ records }} as records
    set
        content_key = mended.content_key, ids = mended.ids, meaning_key = mended.meaning_key,
        shape_key = {{ quick_hash('mended.content_key') }}, is_provisional = true
    from mended where records.record_id = mended.record_id and records.text_id is null;
    drop table mended;

    delete from {{ records }} where text_id is null and record_id in (select record_id from {{ this }} where is_blanked);
    {% set summaries = stored_table('int_part_summaries') %}
    {% if summaries %}
        delete from {{ summaries }} where part_id in (select part_id from {{ this }});
    {% endif %}
{%- endmacro %}
