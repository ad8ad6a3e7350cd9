-- One row per standing file of a consent feed, purpose, and delivered field that gives it, with that field's rule.

{{ config(materialized='view') }}

with entries as (
    select
        files.file_id, files.delivery_id, files.feed, files.is_approved,
        -- Null where the header does not tell all the fields that the rules saw.
        case when not feeds.needs_assembly then parts.header_fields end as header_fields,
        explode(summaries.fields) as entry
    from {{ ref('int_part_summaries') }} as summaries
    inner join {{ ref('stg_parts') }} as parts on summaries.part_id = parts.part_id
    inner join {{ ref('int_file_versions') }} as files on summaries.file_id = files.file_id
    inner join {{ ref('stg_feeds') }} as feeds on files.feed = feeds.feed
    where feeds.kind = 'consent' and files.is_standing
),

named as (
    select *, entry.name as purpose, {{ lower('entry.name') }} as field
    from entries
    where {{ lower('entry.name') }} <> 'changed_at'
),

-- The seed has the source's name as it is spelled, which shows where its words start.
spellings as (
    select feed, {{ lower(field_name('source_field')) }} as source_field, min(source_field) as source_name
    from {{ ref('field_rules') }}
    group by all
),

purposes as (
    select
        named.file_id, named.delivery_id, named.feed, named.is_approved, named.field,
        min(named.purpose) as purpose,
        min(coalesce(spellings.source_name, named.purpose)) as source_name,
        coalesce(rules.source_field, named.field) as source_field,
        bool_or(rules.feed is not null or sources.feed is not null) as has_rule,
        bool_and(rules.mapping is not null or coalesce(rules.cast_to, '') in ('bool', 'opposite'))
            as has_cast_or_mapping
    from named
    left join {{ ref('stg_field_rules') }} as rules
        on
            named.feed = rules.feed and named.field = rules.target_field
            and array_contains(named.header_fields, rules.source_field) is not false
    left join spellings as sources on named.feed = sources.feed and named.field = sources.source_field
    left join spellings on rules.feed = spellings.feed and rules.source_field = spellings.source_field
    group by
        named.file_id, named.delivery_id, named.feed, named.is_approved, named.field,
        coalesce(rules.source_field, named.field)
)

select
    *,
    {{ spaced_words('purpose') }} as purpose_words,
    {{ spaced_words('source_name') }} as source_words,
    {{ csv_cell('source_name') }} as source_cell
from purposes
