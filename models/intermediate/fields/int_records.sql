-- One narrow row per landed line: where it stands, whose it is, and the key of its content.

{{ config(materialized='incremental') }}

select
    lines.record_id,
    lines.part_id,
    lines.line_number,
    lines.content_key,
    contents.ids,
    contents.needs_folding,
    contents.meaning_key,
    contents.problems is null as is_accepted,
    -- The user is the best id. A rejected line has one too, if its id could be read.
    case when contents.ids is not null then {{ id_key('contents.ids[1]') }} end as user_key
from {{ ref('int_pending_lines') }} as lines
inner join {{ ref('int_contents') }} as contents on lines.content_key = contents.content_key
{{ unless_stored('lines', 'part_id') }}
