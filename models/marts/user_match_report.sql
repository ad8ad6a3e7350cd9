-- One row per id type in the match table and window of days, counted back from as_of.

with windows (window_days) as (
    values (30), (90)
),

clock as (
    select cast({{ as_of() }} as date) as today
),

matches as (
    select
        matches.id_type,
        matches.id_value,
        matches.device_id,
        windows.window_days,
        cast(matches.seen_at as date) between clock.today - windows.window_days and clock.today as is_in_window
    from {{ ref('int_device_matches') }} as matches
    cross join windows
    cross join clock
)

select
    id_type,
    window_days,
    count(distinct id_value) filter (where is_in_window) as matched_users,
    count(distinct device_id) filter (where is_in_window) as matched_devices
from matches
group by id_type, window_days
