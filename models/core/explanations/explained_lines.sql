-- One row per landed line of a person, with what became of it. `firstparty explain` picks one person's.

select
    records.record_id,
    [{{ stored_id_key('id', 'records.is_masked') }} for id in records.ids] as id_keys,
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
        when in_force.record_id is not null or feeds.kind = 'consent' then 'in_force'
        else 'outdated'
    end as outcome,
    case
        when outcome = 'filtered' then 'The feed''s processor leaves it out.'
        when outcome = 'rejected'
            then array_to_string([
                concat(problem.reason, ' in ' || problem.field, '. ', problem.message) for problem in contents.problems
            ], ' ')
        when outcome = 'without_consent' then concat('The person does not grant ', feeds.required_purpose, '.')
        when outcome = 'expired' then concat('It is older than `retention_days` (', feeds.retention_days, ').')
        when outcome = 'unmatched' then 'The feed creates no profiles, and no other has delivered the id.'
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
left join {{ ref('int_looked_up_records') }} as looked_up on records.record_id = looked_up.record_id
left join {{ ref('int_records_in_force') }} as in_force on records.record_id = in_force.record_id
left join {{ ref('required_consent') }} as without_consent on records.record_id = without_consent.record_id
left join {{ ref('retention') }} as expired on records.record_id = expired.record_id
where feeds.own_id_field is null
