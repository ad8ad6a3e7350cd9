-- One narrow row per landed line of a main file, and per malformed linked row: where it stands, whose it is, and the
-- key of its content. A row with a text_id stands for all shared lines of that text, and is placed as the first was.

{{ config(
    materialized='stored',
    meta={'work': 'lines'},
    pre_hook="{{ forget_replaced_records(ref('int_feed_fingerprints'), ref('int_assembled_records')) }}",
    post_hook='{{ forget_masked_lines() }}'
) }}

with lines as (
    select record_id, part_id, line_number, text_id, content_key, null as linked_ids, null as missing_links
    from {{ ref('int_pending_lines') }}
    where not needs_assembly

    union all

    select record_id, part_id, line_number, null as text_id, content_key, linked_ids, missing_links
    from {{ ref('int_assembled_records') }}
),

stored as (
    {{ stored_keys(
        'int_stored_records', 'record_id', 'bigint',
        'text_id is null and part_id in (select part_id from ' ~ ref('int_pending_parts') ~ ')'
    ) }}
),

stored_texts as (
    {{ finished_texts(ref('int_feed_fingerprints')) }}
)

select
    lines.record_id,
    lines.part_id,
    lines.line_number,
    lines.text_id,
    parts.feed_fingerprint,
    lines.content_key,
    lines.linked_ids,
    lines.missing_links,
    contents.ids,
    contents.is_masked,
    contents.needs_folding,
    contents.meaning_key,
    contents.is_deleted,
    contents.updated_at,
    -- Shared by the contents that add the same to int_part_summaries.
    {{ quick_hash(
        each('entry in contents.fields', quick_hash('entry.name', 'entry.value_type', 'entry.value is null')),
        'contents.why_id_ignored', 'contents.cut_fields', 'contents.lacking_sources', 'contents.lacking_sources is null'
    ) }} as shape_key,
    contents.rescued_fields is not null as has_rescued_fields,
    contents.problems is null as is_accepted,
    coalesce(try_element_at(contents.problems, 1).reason = 'filtered', false) as is_filtered,
    coalesce(try_element_at(contents.problems, 1).reason in ('malformed_line', 'line_too_long'), false) as is_malformed,
    -- Set when an erasure takes an id out of the stored content. The next build reads the line again.
    false as is_provisional,
    -- The user is the best id. A rejected line has one too, if its id could be read.
    case
        when contents.ids is not null then {{ stored_id_key('try_element_at(contents.ids, 1)', 'contents.is_masked') }}
    end as user_key
from lines
inner join {{ ref('int_contents') }} as contents on lines.content_key = contents.content_key
inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
anti join stored on lines.record_id = stored.record_id
anti join stored_texts on lines.text_id = stored_texts.text_id
