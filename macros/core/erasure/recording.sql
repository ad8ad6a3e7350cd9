{# What `raw` keeps of the lines in int_erasures: their count, and hashes of what they must go on overriding. #}
{% macro record_erasures() -%}
    {% call insert_into('raw.erasures') %}
        select landing.run_id, parts.file_id, erasures.cause, count(*) as line_count, false as is_compacted
        from {{ this }} as erasures
        inner join raw.parts as parts on erasures.part_id = parts.part_id
        cross join staging.landing
        where erasures.cause is not null
        group by all
    {% endcall %}

    {#- A blanked line must not bring back the members or the version of an order that it replaced.
        With its time, an order's id also tells its later lines that name nobody. #}
    {% call insert_into('raw.erased_names') %}
        with names as (
            select parts.file_id, {{ value_of('contents.fields', 'ordered_at') }} as ordered_at, explode(case feeds.kind
                when 'segments' then {{ segments_of('contents.fields', 'feeds.segment') }}
                when 'orders' then {{ values_of('contents.fields', 'order_id') }}
            end) as name
            from {{ this }} as erasures
            inner join {{ ref('int_stored_records') }} as records on erasures.record_id = records.record_id
            inner join {{ this.schema }}.int_contents as contents on records.content_key = contents.content_key
            inner join staging.stg_parts as parts on records.part_id = parts.part_id
            inner join staging.stg_feeds as feeds on parts.feed = feeds.feed
            where erasures.is_blanked and records.is_accepted and records.text_id is null
        )
        select distinct
            file_id,
            explode({{ list_distinct(list_of(erased_hash('name'), timed_order_hash('name', 'ordered_at'))) }}) as name_hash
        from names
    {% endcall %}

    {#- Nor may it make an address mailable that it denied, and that another person keeps. #}
    {% call insert_into('raw.erased_names') %}
        with lines as (
            select parts.file_id, ids.key_hash, ids.apply_order, coalesce(contents.rescued_fields, contents.fields) as answers
            from {{ this }} as erasures
            inner join {{ ref('int_id_hashes') }} as ids on erasures.record_id = ids.record_id
            anti join {{ ref('int_erased_ids') }} as erased on ids.key_hash = erased.key_hash
            inner join staging.stg_id_types as id_types on ids.id_type = id_types.id_type
            inner join {{ this.schema }}.int_contents as contents on ids.content_key = contents.content_key
            inner join staging.stg_parts as parts on ids.part_id = parts.part_id
            where erasures.is_blanked and ids.kind = 'consent' and ids.is_standing and id_types.cleaned_as is not null
        ),
        entries as (
            select *, {{ value_of('answers', 'changed_at') }} as changed_at, explode(answers) as entry from lines
        ),
        placed as (
            select file_id, key_hash, entry.field, entry.value, (changed_at is null, changed_at, apply_order) as place
            from entries
            where entry.value in ('true', 'false')
        )
        select distinct max_by(file_id, place) as file_id, {{ erased_hash('key_hash', 'field') }} as name_hash
        from placed
        group by key_hash, field
        having max_by(value, place) = 'false'
    {% endcall %}
{%- endmacro %}
