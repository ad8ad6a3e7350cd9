-- One row per accepted text of a feed with middle deliveries whose lines may be unmatched or lack consent, with a
-- needed line that has the same ids, and so the same verdict.

{{ config(materialized='view') }}

with feeds as (
    select feed from {{ ref('stg_feeds') }}
    where
        (not creates_profiles or required_purpose is not null or keeps_anonymous) and own_id_field is null
        and feed in (select middle_parts.feed from {{ ref('int_middle_parts') }} as middle_parts)
),

parts as (
    select parts.part_id from {{ ref('int_imported_parts') }} as parts
    semi join feeds on parts.feed = feeds.feed
),

stand_ins as (
    select records.feed_fingerprint, records.ids, records.is_deleted, min(records.record_id) as record_id
    from {{ ref('int_needed_records') }} as records
    semi join parts on records.part_id = parts.part_id
    where records.is_accepted and {{ may_have_rows(ref('int_middle_parts')) }}
    group by records.feed_fingerprint, records.ids, records.is_deleted
)

select texts.text_id, stand_ins.record_id
from {{ ref('int_stored_records') }} as texts
inner join stand_ins
    on
        texts.feed_fingerprint = stand_ins.feed_fingerprint and texts.is_deleted = stand_ins.is_deleted
        and texts.ids is not distinct from stand_ins.ids
where texts.is_accepted and texts.text_id is not null
