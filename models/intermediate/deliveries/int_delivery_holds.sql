-- One row per delivery that may change nothing yet. It is released as soon as the cause goes.
-- A snapshot removes whoever it leaves out, so a part of one must never pass for the whole.

{{ config(materialized='view') }}

with snapshots as (
    select
        delivery_id,
        -- A file is missing only if no version of it has landed.
        bool_or(first_landing_position is null and landing_status = 'failed') as has_failed_file,
        bool_or(first_landing_position is null and reason in ('file_limit', 'no_marker')) as has_waiting_file,
        sum(lines_read) filter (where not is_replaced) as lines_read
    from {{ ref('int_file_versions') }}
    where mode = 'snapshot'
    group by delivery_id
)

select
    delivery_id,
    case when has_waiting_file and not has_failed_file then 'waiting' else 'held' end as status,
    case when has_failed_file or has_waiting_file then 'incomplete' else 'empty' end as reason,
    case
        when has_failed_file then 'Another file of this snapshot has failed. Mend that file.'
        when has_waiting_file then 'Another file of this snapshot is still waiting.'
        else 'A snapshot without records would remove every user of the feed. Send a full one.'
    end as message
from snapshots
where has_failed_file or has_waiting_file or lines_read = 0
