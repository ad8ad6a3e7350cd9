-- One row per line of an old delivery of a feed with `keep_days`, with what the other old lines make of it.
-- Newer deliveries have no say in that, so they can still be retracted.

with lines as {{ materialized() }} (
    select
        records.record_id, records.user_key, records.is_accepted, records.is_deleted, records.updated_at,
        records.has_rescued_fields, parts.feed, parts.kind, parts.mode, parts.kept_from, parts.is_last_old,
        stale.record_id is not null as is_stale,
        {{ line_order('parts.apply_position', 'records.line_number') }} as apply_order,
        {{ line_order('parts.landing_position', 'records.line_number') }} as landing_order,
        case
            when records.is_accepted and parts.creates_profiles and contents.ids is not null
                then {{ fingerprint('parts.feed', 'is_stale', 'to_json((contents.ids, contents.respelled_ids))') }}
        end as sighting_key
    from {{ ref('int_records') }} as records
    inner join {{ ref('int_aged_parts') }} as parts on records.part_id = parts.part_id
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    left join {{ ref('int_stale_records') }} as stale on records.record_id = stale.record_id
    where parts.has_keep_days and parts.is_old
),

users as (
    select
        feed,
        user_key,
        max(apply_order) filter (where is_accepted and not is_stale) as last_order,
        max(apply_order) filter (where is_accepted and not is_stale and is_deleted) as deletion_order,
        max_by(record_id, (updated_at, apply_order)) filter (where is_accepted and updated_at is not null) as newest_id,
        bool_or(is_last_old) and not bool_or(is_last_old and is_accepted) as is_last_rejected
    from lines
    where kind <> 'orders'
    group by feed, user_key
),

-- Matching asks only when ids were first and last seen together.
sightings as (
    select
        unnest(list_distinct(
            [min_by(record_id, apply_order), min_by(record_id, landing_order), max_by(record_id, apply_order)]
        )) as record_id
    from lines
    where sighting_key is not null
    group by sighting_key
),

dated_lines as (
    select
        record_id,
        is_stale,
        max_by(record_id, (updated_at, apply_order)) over (partition by feed, user_key order by apply_order)
            as newest_id
    from lines
    where is_accepted and updated_at is not null and kind <> 'orders'
),

-- A stale line that stays must stay stale.
outdating_lines as (
    select distinct dated_lines.newest_id as record_id
    from dated_lines
    semi join sightings on dated_lines.record_id = sightings.record_id
    where dated_lines.is_stale
),

people as {{ materialized() }} (
    select profile_key from {{ ref('int_remaining_people') }}
)

select
    lines.record_id, lines.mode, lines.kept_from, lines.is_accepted, lines.is_stale,
    expiries.expired_at,
    expiries.has_own_time,
    order_rows.bundle_key,
    coalesce(order_rows.is_needed, counting.record_id is not null) as still_counts,
    lines.kind = 'consent' and lines.has_rescued_fields as may_deny,
    case lines.mode
        when 'snapshot' then not lines.is_last_old
        when 'replace' then lines.apply_order < users.last_order
        else not order_rows.is_needed
    end is true as is_superseded,
    (lines.mode <> 'snapshot' and lines.apply_order <= users.deletion_order) is true as is_deleted,
    (lines.mode = 'snapshot' and users.is_last_rejected and lines.apply_order >= users.last_order) is true
        as bridges_rejection,
    sightings.record_id is not null as is_first_or_last_sighting,
    (
        outdating_lines.record_id is not null or lines.record_id = users.newest_id
        or (
            lines.mode <> 'snapshot'
            and lines.apply_order = if(lines.mode = 'replace', users.last_order, users.deletion_order)
        )
    ) is true as keeps_others_out,
    people.profile_key is null and looked_up_people.profile_key is null as has_left
from lines
left join users on lines.feed = users.feed and lines.user_key = users.user_key
left join sightings on lines.record_id = sightings.record_id
left join outdating_lines on lines.record_id = outdating_lines.record_id
left join {{ ref('int_old_order_rows') }} as order_rows on lines.record_id = order_rows.record_id
left join {{ ref('int_counting_lines') }} as counting on lines.record_id = counting.record_id
left join {{ ref('int_expiries') }} as expiries on lines.record_id = expiries.record_id
left join {{ ref('int_stitched_ids') }} as stitched on lines.user_key = stitched.id_key
left join people on coalesce(stitched.profile_key, lines.user_key) = people.profile_key
left join {{ ref('int_looked_up_records') }} as looked_up on lines.record_id = looked_up.record_id
left join people as looked_up_people on looked_up.profile_key = looked_up_people.profile_key
