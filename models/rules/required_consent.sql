-- One row per line that does not count, because its person does not grant what the feed's `requires_consent` names.

{{ config(materialized='table') }}

with lines as (
    select
        records.*, feeds.required_purpose, feeds.keeps_anonymous,
        coalesce(matched.profile_key, ids.profile_key) as profile_key
    from {{ ref('int_imported_records') }} as records
    inner join {{ ref('stg_feeds') }} as feeds on records.feed = feeds.feed
    left join {{ ref('int_looked_up_records') }} as matched on records.record_id = matched.record_id
    left join {{ ref('int_ids') }} as ids on records.user_key = ids.id_key
    -- A deletion needs no consent.
    where records.is_accepted and records.is_deleted is not true and feeds.required_purpose is not null
)

select lines.record_id, lines.part_id
from lines
left join {{ ref('consent_answers') }} as answers
    on lines.profile_key = answers.profile_key and lines.required_purpose = answers.purpose
where
    answers.is_granted is not true
    -- A line of nobody's counts as unmatched instead, unless it would be kept without a profile.
    and (lines.profile_key is not null or lines.kind = 'user_matches' or lines.keeps_anonymous)
