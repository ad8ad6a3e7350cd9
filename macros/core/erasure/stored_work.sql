{#
    The record of another person gets a content without the erased ids, and without its linked fields if one of its
    rows was blanked. That is provisional: the next build reads the line again.
#}
{% macro erase_from_stored_work() -%}
    {%- set records, contents = ref('int_stored_records'), this.schema ~ '.int_contents' -%}
    {% call set_aside('mended') %}{{ mended_contents(records, contents) }}{% endcall %}
    {% call set_aside('mended_records') %}
        select
            records.* {{ exclude('content_key, ids, meaning_key, shape_key, is_provisional') }},
            mended.content_key, mended.ids, mended.meaning_key,
            {{ quick_hash('mended.content_key') }} as shape_key,
            true as is_provisional
        from {{ records }} as records
        inner join mended on records.record_id = mended.record_id
        where records.text_id is null
    {% endcall %}
    {% call insert_into(contents) %}select * {{ exclude('record_id') }} from mended{% endcall %}
    {% call delete_from(records) %}
        text_id is null
        and record_id in (select record_id from {{ this }} where is_blanked union all select record_id from mended)
    {% endcall %}
    {% call insert_into(records) %}select * from mended_records{% endcall %}
    {% if stored_table('int_part_summaries') %}
        {% call delete_from(stored_table('int_part_summaries')) %}part_id in (select part_id from {{ this }}){% endcall %}
    {% endif %}
{%- endmacro %}


{% macro mended_contents(records, contents) -%}
    {%- set mended_value = 'case when entry.value is not null then ' ~ without_texts('entry.value', 'texts') ~ ' end' -%}
    {%- set mended_entry = field_entry('entry.name', mended_value, 'entry.value_type', 'entry.places', 'entry.field') -%}
    {%- set id = item_at('contents.ids', 'place') -%}
    with lines as (
        select records.record_id, explode({{ list_concat('records.linked_ids', list_of('records.record_id')) }}) as line_id
        from {{ this }} as erasures
        inner join {{ records }} as records on erasures.record_id = records.record_id
        where not erasures.is_blanked and records.text_id is null
    ),

    findings as (
        select
            lines.record_id,
            {{ list_distinct('flatten(array_agg(' ~ list_of('mentions.text', unescaped('mentions.text')) ~ '))') }} as texts,
            bool_or(erasures.is_blanked) as has_lost_a_row
        from lines
        left join {{ this }} as erasures on lines.line_id = erasures.record_id
        left join {{ ref('int_id_mentions') }} as mentions on lines.line_id = mentions.record_id and not erasures.is_blanked
        group by lines.record_id
    ),

    erased_ids as (
        select ids.record_id, array_agg(ids.id_position) as positions, array_agg(ids.id_value) as id_values
        from {{ ref('int_id_hashes') }} as ids
        semi join {{ ref('int_erased_ids') }} as erased on ids.key_hash = erased.key_hash
        group by ids.record_id
    ),

    erased as (
        select findings.*, erased_ids.positions, erased_ids.id_values, {{ each('text in texts', lower('text')) }} as lower_texts
        from findings
        left join erased_ids on findings.record_id = erased_ids.record_id
    ),

    mended as (
        select
            records.record_id,
            contents.* {{ exclude('content_key, ids, respelled_ids, fields, rescued_fields, problems, why_id_ignored') }},
            {{ fingerprint('contents.content_key', 'records.record_id') }} as content_key,
            case when contents.ids is not null then {{ each(
                'place in ' ~ positions_in('contents.ids'), id,
                where='place = 1 or (array_contains(positions, place) or array_contains(lower_texts, '
                    ~ lower(id ~ '.id_value') ~ ')) is not true'
            ) }} end as ids,
            nullif({{ each(
                'id in contents.respelled_ids',
                where='(array_contains(id_values, id.id_value) or array_contains(lower_texts, ' ~ lower('id.id_value')
                    ~ ') or array_contains(lower_texts, ' ~ lower('id.delivered_value') ~ ')) is not true'
            ) }}, {{ list_of() }}) as respelled_ids,
            {{ each('entry in contents.fields', mended_entry, where='entry.places is null or not has_lost_a_row') }} as fields,
            {{ each('entry in contents.rescued_fields', mended_entry) }} as rescued_fields,
            {{ each('problem in contents.problems', struct_of(
                reason='problem.reason', field='problem.field', message=without_texts('problem.message', 'texts')
            )) }} as problems,
            case when why_id_ignored is not null then {{ without_texts('why_id_ignored', 'texts') }} end as why_id_ignored
        from erased
        inner join {{ records }} as records on erased.record_id = records.record_id
        inner join {{ contents }} as contents on records.content_key = contents.content_key
        where records.text_id is null
    )

    select
        * {{ exclude('meaning_key') }},
        case when mended.meaning_key is not null then {{ meaning_key('ids', 'fields') }} end as meaning_key
    from mended
{%- endmacro %}
