-- One row per id type in the match table and window of days, counted back from as_of.

with windows (window_days) as (
    values (30), (90)
),

matches as (
    select
        matches.id_type,
        matches.id_value,
        matches.device_id,
        windows.window_days,
        cast({{ as_of() }} as date) - cast(matches.seen_at as date) between 0 and windows.window_days as is_in_window
    from {{ ref('int_device_matches') }} as matches
    cross join windows
)

select
    id_type,
    window_days,
    count(distinct id_value) filter (where is_in_window) as matched_users,
    count(distinct device_id) filter (where is_in_window) as matched_devices
from matches
group by id_type, window_days
