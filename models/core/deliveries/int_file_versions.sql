-- One row per version of a file, with its delivery (the file by itself, or all files of its dated folder),
-- whether it still counts, and its place in the order in which files apply.

{{ config(meta={'is_keyed': true}) }}

with line_counts as (
    select file_id, sum(lines_read) as lines_read
    from {{ ref('stg_parts') }}
    group by file_id
),

files as (
    select
        files.* {{ exclude('landing_position') }},
        ordered.delivered_at,
        ordered.apply_position,
        coalesce(line_counts.lines_read, 0) as lines_read,
        coalesce(decisions.action = 'retract', false) as is_retracted,
        -- To go ahead without a failed file is not to approve of what lands in its stead.
        coalesce(
            decisions.action = 'approve' and (files.landing_status <> 'landed' or files.run_id <= decisions.run_id),
            false
        ) as is_approved,
        decisions.decided_at,
        -- A retracted version is as if it had never landed.
        case when not is_retracted then files.landing_position end as landing_position
    from {{ ref('stg_files') }} as files
    inner join {{ ref('file_order') }} as ordered on files.file_id = ordered.file_id
    left join line_counts on files.file_id = line_counts.file_id
    left join {{ ref('stg_decisions') }} as decisions on files.file_id = decisions.file_id
)

select
    * {{ exclude('landing_position') }},
    case
        when folder_date is null then place_id
        else min(file_id) over (partition by feed, folder_date)
    end as delivery_id,
    coalesce(landing_position < max(landing_position) over place, false) as is_replaced,
    coalesce(landing_position > min(landing_position) over place, false) as is_replacement,
    -- Its lines count, unless its delivery is held.
    coalesce(landing_position = max(landing_position) over place, false) as is_standing,
    min(landing_position) over place as first_landing_position,
    -- It came under a landed name when no setting said what that means, and an earlier version still stands.
    -- Once lines were approved in its place, their corrections are no such change.
    coalesce(
        bool_or(landed_as_change) over place
        and not bool_or(is_approved and lines_read > 0) over place
        and place_id
        > min(case when landing_position is not null then place_id end) over (partition by first_version_id),
        false
    ) as is_changed,
    -- Shared by a version that broke off inside a line and those that go on from there.
    min(coalesce(completes_place_id, place_id)) over place as whole_file_id
from files
window place as (partition by place_id)
