-- One row per row of int_file_versions. One that the rule link_limits refused has failed, as if it had not landed.

with suspects as (
    select part_id, file_id from {{ ref('int_part_summaries') }}
    where lines_rejected > 0 and lines_accepted = 0
),

problems as (
    select suspects.file_id, try_element_at(contents.problems, 1) as problem
    from {{ ref('int_stored_records') }} as records
    inner join suspects on records.part_id = suspects.part_id
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    where {{ may_have_rows(ref('stg_feed_links')) }}
),

failures as (
    select file_id, min(problem.reason) as reason, min(problem.message) as message
    from problems
    where problem.reason = 'too_many_links'
    group by file_id
),

files as (
    select
        files.* {{ exclude('reason, message') }},
        failures.file_id is not null as has_failed,
        coalesce(failures.reason, files.reason) as reason,
        coalesce(failures.message, files.message) as message,
        case when files.is_standing and failures.file_id is null then files.place_id end as sound_place_id
    from {{ ref('int_file_versions') }} as files
    left join failures on files.file_id = failures.file_id
)

select
    * {{ exclude(
        'has_failed, sound_place_id, landing_status, is_standing, first_landing_position, is_replaced, is_changed'
    ) }},
    case when has_failed then 'failed' else landing_status end as landing_status,
    is_standing and not has_failed as is_standing,
    case when not (has_failed and is_standing) then first_landing_position end as first_landing_position,
    -- The next version under its name mends it, and is no change of a landed file.
    is_replaced or coalesce(has_failed and place_id < max(sound_place_id) over versions, false) as is_replaced,
    is_changed and coalesce(place_id > min(sound_place_id) over versions, false) as is_changed
from files
window versions as (partition by first_version_id)
