-- One row per text file of a main file that has been read: its line counts, and the fields of its accepted lines.
-- It is the last of the stored models to be written, so a row here also marks the part as done.
-- depends_on: {{ ref('int_erasures') }}

{{ config(materialized='stored', meta={'work': 'lines'}) }}

with parts as (
    select parts.*, fingerprints.feed_fingerprint, fingerprints.rules_key
    from {{ ref('stg_parts') }} as parts
    inner join {{ ref('int_feed_fingerprints') }} as fingerprints
        on parts.feed = fingerprints.feed and parts.file_id is not null
    {{ unless_stored('parts', 'part_id') }}
),

records as {{ materialized() }} (
    select shapes.*, contents.why_id_ignored, contents.fields, contents.cut_fields, contents.lacking_sources
    from {{ ref('int_new_shapes') }} as shapes
    inner join {{ ref('int_contents') }} as contents on shapes.content_key = contents.content_key
),

counts as (
    select
        part_id,
        bit_xor(checksum) as checksum,
        bool_or(is_shared) as has_shared_records,
        cast(sum(line_count) as bigint) as line_count,
        cast(sum(if(is_accepted, line_count, 0)) as bigint) as lines_accepted,
        cast(sum(if(is_accepted or is_filtered, 0, line_count)) as bigint) as lines_rejected,
        cast(sum(if(is_filtered, line_count, 0)) as bigint) as lines_filtered,
        bool_or(is_provisional) as is_provisional,
        cast(sum(if(lacking_sources is null, 0, line_count)) as bigint) as lines_readable,
        cast(sum(if(why_id_ignored is null, 0, line_count)) as bigint) as lines_with_ignored_id,
        min(why_id_ignored) as why_id_ignored
    from records
    group by part_id
),

erased as (
    select part_id, count(*) as line_count
    from {{ source('raw', 'own_lines') }}
    where line = '' and part_id in (select parts.part_id from parts)
    group by part_id
),

pruned as (
    select
        part_id,
        cast(sum(lines_accepted) as bigint) as lines_accepted,
        cast(sum(lines_rejected) as bigint) as lines_rejected,
        cast(sum(user_count) as bigint) as user_count
    from {{ source('raw', 'pruned_parts') }}
    group by part_id
),

noted_fields as (
    select part_id, line_number, line_count, 'fraction_cut' as warning, explode(cut_fields) as field from records
    union all
    select part_id, line_number, line_count, 'unused_rule' as warning, explode(lacking_sources) as field from records
),

note_counts as (
    select part_id, warning, field, cast(sum(line_count) as bigint) as line_count, min(line_number) as first_line_number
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

    union

    -- Under other rules, pruned lines might have given other fields.
    select gone.part_id, gone.name, gone.value_type, gone.first_line_number
    from {{ source('raw', 'pruned_fields') }} as gone
    semi join parts on gone.part_id = parts.part_id and gone.rules_key = cast(parts.rules_key as string)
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
    counts.checksum,
    counts.has_shared_records,
    counts.why_id_ignored,
    fields.fields,
    notes.notes,
    counts.lines_readable,
    coalesce(counts.lines_accepted, 0) + coalesce(pruned.lines_accepted, 0) as lines_accepted,
    coalesce(counts.lines_rejected, 0) + coalesce(pruned.lines_rejected, 0) as lines_rejected,
    coalesce(pruned.lines_accepted + pruned.lines_rejected, 0) as lines_pruned,
    coalesce(pruned.user_count, 0) as pruned_user_count,
    coalesce(erased.line_count, 0) as lines_erased,
    coalesce(counts.lines_filtered, 0) + lines_erased as lines_filtered,
    coalesce(counts.lines_with_ignored_id, 0) as lines_with_ignored_id,
    -- Without it, the next build reads the part again.
    case
        when
            counts.is_provisional is not true
            and coalesce(counts.line_count, 0) + lines_erased + lines_pruned = parts.lines_read
            then parts.feed_fingerprint
    end as feed_fingerprint
from parts
left join counts on parts.part_id = counts.part_id
left join fields on parts.part_id = fields.part_id
left join notes on parts.part_id = notes.part_id
left join erased on parts.part_id = erased.part_id
left join pruned on parts.part_id = pruned.part_id
