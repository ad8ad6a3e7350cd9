-- One row per imported text file: whether its delivery, and all of its feed before it, came more than `keep_days` ago.
-- A feed without the setting loses no line, but goes by the longest one in telling who has left.

with feeds as (
    select feed, keep_days, {{ as_of() }} - coalesce(keep_days, max(keep_days) over ()) * interval '1 day' as kept_from
    from {{ ref('stg_feeds') }}
),

parts as (
    select
        parts.*,
        feeds.kept_from,
        feeds.keep_days is not null as has_keep_days,
        max(parts.delivered_at) over (partition by parts.feed order by parts.delivery_position) < feeds.kept_from
        and not parts.is_held as is_old
    from {{ ref('int_imported_parts') }} as parts
    inner join feeds on parts.feed = feeds.feed
)

select
    *,
    is_old and delivery_position = max(delivery_position) filter (where is_old) over (partition by feed) as is_last_old
from parts
