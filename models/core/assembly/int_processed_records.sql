-- One row per row of int_feed_records, as its feed's processor leaves it. A feed without one is passed on as it is.
-- Of the fields that tell where a line stands, it gains those that a rule reads.

{{ config(materialized='view', meta={'is_keyed': true}) }}

with outputs as (
    select feed, record_id, min(outputs) as outputs, count(*) as version_count
    from {{ processor_outputs() }} as returned
    group by feed, record_id
),

ruled_places as (
    select feed, array_agg(source_field) as place_names
    from {{ ref('stg_field_rules') }}
    where {{ is_place_field('source_field') }} and action <> 'delete'
    group by feed
),

-- A column that comes back as it was given changes nothing: the field keeps its type, its rows, or its absence.
compared as (
    select
        records.*,
        outputs.version_count,
        ruled_places.place_names,
        {% set field = lower('returned.name') -%}
        {% set is_changed -%}
            (
                (cardinality(returned.texts) > 0 and (returned.is_list or returned.value_type <> 'string'))
                or try_element_at(returned.texts, 1) is distinct from {{ given_text(field) }}
            )
            and (
                not {{ is_place_field(field) }}
                or array_contains(ruled_places.place_names, {{ field }})
                or {{ has_field('records.fields', field) }}
            )
        {%- endset -%}
        {{ each('returned in outputs.outputs', where=is_changed, result=struct_of(
            field=field,
            name='returned.name',
            value_type='returned.value_type',
            texts=or_one_null(each('text in returned.texts', trimmed('text'))),
            old_places=each('entry in records.fields', 'entry.places', where='entry.field = ' ~ field)
        )) }} as changes
    from {{ ref('int_feed_records') }} as records
    left join outputs on records.feed = outputs.feed and records.record_id = outputs.record_id
    left join ruled_places on records.feed = ruled_places.feed
),

merged as (
    select
        *,
        try_element_at({{ each('change in changes', where='change.field = caret_id_type') }}, 1) as id_change,
        coalesce({{ each('change in changes', 'change.field') }}, {{ list_of() }}) as changed_fields,
        {{ each('entry in fields', where='not array_contains(changed_fields, entry.field)') }} as kept_entries,
        -- A sheet's date or error that comes back as text, under any name, is still one.
        {{ each('entry in fields', where="entry.value_type in ('cell_time', 'cell_error')") }} as cells,
        {% set value_type -%}
            coalesce(try_element_at({{ each('cell in cells', 'cell.value_type', where=(
                "change.value_type = 'string' and upper(cell.value) = upper(try_element_at(change.texts, place))"
            )) }}, 1), change.value_type)
        {%- endset -%}
        -- As many values as there were stay in their linked rows.
        flatten({{ each(
            'change in changes', where='change.field is distinct from caret_id_type',
            result=each('place in ' ~ positions_in('change.texts'), field_entry(
                'change.name', 'try_element_at(change.texts, place)', value_type,
                'case when cardinality(change.texts) = cardinality(change.old_places) '
                ~ 'then try_element_at(change.old_places, place) end'
            ))
        ) }}) as changed_entries,
        case when changes is null then fields else {{ list_concat('kept_entries', 'changed_entries') }} end as entries
    from compared
)

select
    record_id,
    part_id,
    line_number,
    feed,
    context_key,
    linked_ids,
    missing_links,
    case when id_change is null then caret_id else try_element_at(id_change.texts, 1) end as caret_id,
    {% set places = [] -%}
    {% for name, (text, type) in place_fields().items() -%}
        {% do places.append(field_entry(literal(name), text, literal(type))) -%}
    {% endfor -%}
    case
        when place_names is null then entries
        else {{ list_concat('entries', each(
            'place in ' ~ list_of(*places),
            where='array_contains(place_names, place.field) and not ' ~ has_field('entries', 'place.field')
        )) }}
    end as fields,
    case
        when fault is not null then fault
        when has_processor and version_count is null then {{ fault('filtered', "''") }}
        when version_count > 1
            then {{ fault(
                'invalid_value',
                "'The processor returns the record more than once, with different values. See its joins.'"
            ) }}
    end as fault
from merged
