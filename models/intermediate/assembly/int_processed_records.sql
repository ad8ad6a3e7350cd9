-- One row per row of int_feed_records, as its feed's processor leaves it. A feed without one is passed on as it is.

{{ config(materialized='view') }}

with outputs as (
    select feed, record_id, min(outputs) as outputs, count(*) as version_count
    from {{ ref('int_processor_outputs') }}
    group by feed, record_id
),

-- A column that comes back as it was given changes nothing: the field keeps its type, its rows, or its absence.
compared as (
    select
        records.*,
        outputs.version_count,
        [
            {
                'field': lower(returned.name),
                'name': returned.name,
                'value_type': returned.value_type,
                'texts': [{{ trimmed('text') }} for text in coalesce(nullif(returned.texts, []), [null])],
                'old_places': [entry.places for entry in records.fields if entry.field = lower(returned.name)]
            }
            for returned in coalesce(outputs.outputs, [])
            if (
                (len(returned.texts) > 0 and (returned.is_list or returned.value_type <> 'string'))
                or returned.texts[1] is distinct from {{ given_text('lower(returned.name)') }}
            )
        ] as changes
    from {{ ref('int_feed_records') }} as records
    left join outputs on records.feed = outputs.feed and records.record_id = outputs.record_id
)

select
    record_id,
    part_id,
    line_number,
    feed,
    context_key,
    linked_ids,
    missing_links,
    list_first(list_append([change.texts[1] for change in changes if change.field = caret_id_type], caret_id))
        as caret_id,
    list_concat(
        [entry for entry in fields if not list_contains([change.field for change in changes], entry.field)],
        flatten([
            [
                -- As many values as there were stay in their linked rows.
                {{ field_entry(
                    'change.name', 'change.texts[place]', 'change.value_type',
                    'case when len(change.texts) = len(change.old_places) then change.old_places[place] end'
                ) }}
                for place in generate_series(1, len(change.texts))
            ]
            for change in changes if change.field is distinct from caret_id_type
        ])
    ) as fields,
    case
        when fault is not null then fault
        when has_processor and version_count is null then { 'reason': 'filtered', 'message': '' }
        when version_count > 1
            then {
                'reason': 'invalid_value',
                'message': 'The processor returns the record more than once, with different values. See its joins.'
            }
    end as fault
from compared
