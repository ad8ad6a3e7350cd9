-- One row per text file of a main file that has been read: its line counts, and the fields of its accepted lines.
-- It is the last of the stored models to be written, so a row here also marks the part as done.
-- depends_on: {{ after_erasures() }}

{{ config(materialized='stored', meta={'work': 'lines'}) }}

with parts as (
    select parts.*, fingerprints.feed_fingerprint
    from {{ ref('stg_parts') }} as parts
    inner join {{ ref('int_feed_fingerprints') }} as fingerprints
        on parts.feed = fingerprints.feed and parts.file_id is not null
    {{ unless_stored('parts', 'part_id') }}
),

records as {{ materialized(false) }} (
    select
        records.part_id, records.line_number, records.is_accepted, records.is_filtered, records.is_provisional,
        contents.why_id_ignored, contents.fields, contents.cut_fields, contents.lacking_sources
    from {{ ref('int_records') }} as records
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    semi join parts on records.part_id = parts.part_id
),

counts as (
    select
        part_id,
        count(*) as line_count,
        count(*) filter (where is_accepted) as lines_accepted,
        count(*) filter (where not is_accepted and not is_filtered) as lines_rejected,
        count(*) filter (where is_filtered) as lines_filtered,
        bool_or(is_provisional) as is_provisional,
        count(lacking_sources) as lines_readable,
        count(why_id_ignored) as lines_with_ignored_id,
        min(why_id_ignored) as why_id_ignored
    from records
    group by part_id
),

erased as (
    select part_id, count(*) as line_count
    from {{ source('raw', 'lines') }}
    where line = '' and part_id in (select parts.part_id from parts)
    group by part_id
),

noted_fields as (
    select part_id, line_number, 'fraction_cut' as warning, explode(cut_fields) as field from records
    union all
    select part_id, line_number, 'unused_rule' as warning, explode(lacking_sources) as field from records
),

note_counts as (
    select part_id, warning, field, count(*) as line_count, min(line_number) as first_line_number
    from noted_fields
    where {{ may_have_rows(ref('stg_field_rules')) }} or {{ may_have_rows(ref('stg_event_specs')) }}
    group by part_id, warning, field
),

notes as (
    select
        part_id,
        array_sort(array_agg({{ struct_of(
            warning='warning', field='field', line_count='line_count', first_line_number='first_line_number'
        ) }})) as notes
    from note_counts
    group by part_id
),

entries as (
    select part_id, line_number, explode(fields) as entry from records
),

spellings as (
    select
        part_id,
        entry.name,
        case when entry.value is not null then entry.value_type end as value_type,
        min(line_number) as first_line_number
    from entries
    group by all
),

fields as (
    select
        part_id,
        array_sort(array_agg(
            {{ struct_of(name='name', value_type='value_type', first_line_number='first_line_number') }}
        )) as fields
    from spellings
    group by part_id
)

select
    parts.part_id,
    parts.file_id,
    counts.why_id_ignored,
    fields.fields,
    notes.notes,
    counts.lines_readable,
    coalesce(counts.lines_accepted, 0) as lines_accepted,
    coalesce(counts.lines_rejected, 0) as lines_rejected,
    coalesce(erased.line_count, 0) as lines_erased,
    coalesce(counts.lines_filtered, 0) + lines_erased as lines_filtered,
    coalesce(counts.lines_with_ignored_id, 0) as lines_with_ignored_id,
    -- Without it, the next build reads the part again.
    case
        when counts.is_provisional is not true and coalesce(counts.line_count, 0) + lines_erased = parts.lines_read
            then parts.feed_fingerprint
    end as feed_fingerprint
from parts
left join counts on parts.part_id = counts.part_id
left join fields on parts.part_id = fields.part_id
left join notes on parts.part_id = notes.part_id
left join erased on parts.part_id = erased.part_id
