-- One narrow row per landed line of a main file, and per malformed linked row: where it stands, whose it is, and the
-- key of its content.

{{ config(
    materialized='stored',
    meta={'work': 'lines'},
    pre_hook="{{ forget_replaced_records(ref('int_feed_fingerprints'), ref('int_assembled_records')) }}",
    post_hook='{{ forget_masked_lines() }}'
) }}

with lines as (
    select record_id, part_id, line_number, content_key, null as linked_ids, null as missing_links
    from {{ ref('int_pending_lines') }}
    where not needs_assembly

    union all

    select record_id, part_id, line_number, content_key, linked_ids, missing_links
    from {{ ref('int_assembled_records') }}
)

select
    lines.record_id,
    lines.part_id,
    lines.line_number,
    lines.content_key,
    lines.linked_ids,
    lines.missing_links,
    contents.ids,
    contents.is_masked,
    contents.needs_folding,
    contents.meaning_key,
    contents.is_deleted,
    contents.updated_at,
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
{{ unless_stored('lines', 'record_id') }}
