-- One row per landed line of a person, with what became of it. `firstparty explain` picks one person's.

with deleted as (
    select record_id from {{ ref('deleted_lines') }}
    where {{ may_have_rows(ref('stg_feeds'), 'cardinality(deletion_marks) > 0') }}
),

versions as (
    select record_id, bool_or(is_latest) as is_latest, bool_or(is_outdated) as is_outdated
    from {{ ref('order_versions') }}
    group by record_id
),

denials as (
    select record_id, string_agg(purpose, ', ' order by purpose) as purposes
    from {{ ref('int_consent_records') }}
    where not is_yes
    group by record_id
)

select
    records.record_id,
    coalesce(looked_up.profile_key, ids.profile_key) as profile_key,
    files.feed,
    feeds.kind,
    files.source_file,
    records.line_number,
    {{ line_order('files.apply_position', 'records.line_number') }} as apply_order,
    records.content_key,
    case
        when not files.is_standing then coalesce(files.reason, files.status)
        when records.is_filtered then 'filtered'
        when not records.is_accepted then 'rejected'
        when files.status <> 'imported' then files.status
        when without_consent.record_id is not null then 'without_consent'
        when expired.record_id is not null then 'expired'
        when feeds.kind = 'user_matches' then 'in_force'
        when coalesce(looked_up.profile_key, ids.profile_key) is null then 'unmatched'
        when stale.record_id is not null or versions.is_outdated then 'stale'
        when records.is_deleted or deleted.record_id is not null then 'deleted'
        when versions.is_latest is false then 'outdated'
        when in_force.record_id is not null or feeds.kind = 'consent' then 'in_force'
        else 'outdated'
    end as outcome,
    case
        when outcome = 'filtered' then 'The feed''s processor leaves it out.'
        when outcome = 'rejected'
            then array_to_string([
                concat(problem.reason, ' in ' || problem.field, '. ', problem.message) for problem in contents.problems
            ], ' ')
            || coalesce(' It still denies ' || denials.purposes || '.', '')
        when outcome = 'without_consent' then concat('The person does not grant ', feeds.required_purpose, '.')
        when outcome = 'expired' then concat('It is older than `retention_days` (', feeds.retention_days, ').')
        when outcome = 'unmatched' then 'The feed creates no profiles, and no other has delivered the id.'
        when outcome = 'stale' then 'By `updated_at`, it is older than an earlier line of this feed.'
        when outcome = 'deleted' and records.is_deleted then 'It marks the record as deleted (`deleted_when`).'
        when outcome = 'deleted' then 'A later line marks the record as deleted (`deleted_when`).'
        when outcome = 'outdated' and versions.is_latest is false
            then 'A later version of the order replaced or deleted it.'
        when outcome = 'outdated' and feeds.mode = 'changes' then 'It repeats the delivery before it.'
        when outcome = 'outdated' and feeds.mode = 'snapshot'
            then 'Only a user''s last line in the latest snapshot counts.'
        when outcome = 'outdated' then 'A later line took its place.'
        when outcome <> 'in_force' then concat(files.reason || '. ', files.message)
    end as why
from {{ ref('int_records') }} as records
inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
inner join {{ ref('stg_parts') }} as parts on records.part_id = parts.part_id
inner join {{ ref('int_files') }} as files on parts.file_id = files.file_id
inner join {{ ref('stg_feeds') }} as feeds on files.feed = feeds.feed
left join {{ ref('int_ids') }} as ids on records.user_key = ids.id_key
left join {{ ref('int_middle_parts') }} as middle on records.part_id = middle.part_id
left join {{ ref('int_stand_ins') }} as stand_ins on records.text_id = stand_ins.text_id and middle.part_id is not null
left join {{ ref('int_looked_up_records') }} as looked_up
    on coalesce(stand_ins.record_id, records.record_id) = looked_up.record_id
left join {{ ref('int_records_in_force') }} as in_force on records.record_id = in_force.record_id
left join {{ ref('required_consent') }} as without_consent
    on coalesce(stand_ins.record_id, records.record_id) = without_consent.record_id
left join {{ ref('retention') }} as expired on records.record_id = expired.record_id
left join {{ ref('int_stale_records') }} as stale on records.record_id = stale.record_id
left join deleted on records.record_id = deleted.record_id
left join denials on records.record_id = denials.record_id
left join versions on records.record_id = versions.record_id
where feeds.own_id_field is null
