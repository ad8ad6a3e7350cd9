-- One row per accepted, imported line and reason why it is not in force, whatever its feed's mode says.

with records as {{ materialized(false) }} (
    select records.*, feeds.required_purpose, feeds.retention_days
    from {{ ref('int_imported_records') }} as records
    inner join {{ ref('stg_feeds') }} as feeds on records.feed = feeds.feed
    where records.is_accepted
),

needing_consent as (
    select records.*, coalesce(looked_up.profile_key, ids.profile_key) as profile_key
    from records
    left join {{ ref('int_looked_up_records') }} as looked_up on records.record_id = looked_up.record_id
    left join {{ ref('int_ids') }} as ids on records.user_key = ids.id_key
    where records.required_purpose is not null
),

clock as (
    select {{ as_of() }} as as_of
),

dated as (
    select
        records.record_id,
        records.part_id,
        clock.as_of - records.retention_days * interval '1 day' as kept_from,
        case records.kind
            when 'events' then cast({{ value_of('contents.fields', 'event_at') }} as timestamp)
            when 'user_matches' then cast({{ value_of('contents.fields', 'seen_at') }} as timestamp)
        end as written_at,
        case
            -- A page line has a date and no time.
            when records.kind = 'pages' then parts.delivery_date < cast(kept_from as date)
            else coalesce(written_at, parts.delivered_at) < kept_from
        end as is_expired
    from records
    inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    cross join clock
    where records.retention_days is not null
)

select lines.record_id, lines.part_id, 'without_consent' as reason
from needing_consent as lines
left join {{ ref('int_consent_answers') }} as answers
    on lines.profile_key = answers.profile_key and lines.required_purpose = answers.purpose
-- A line of nobody's counts as unmatched instead. A device match never does.
where answers.is_granted is not true and (lines.profile_key is not null or lines.kind = 'user_matches')

union all

select record_id, part_id, 'expired' as reason
from dated
where is_expired
