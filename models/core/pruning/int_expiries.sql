-- One row per line that has expired, with the time at which it did at the latest.

select
    lines.record_id,
    lines.written_at is not null as has_own_time,
    coalesce(lines.written_at, greatest(lines.delivered_at, lines.delivery_date + interval '1 day'))
    + lines.retention_days * interval '1 day' as expired_at
from {{ ref('int_dated_records') }} as lines
semi join {{ ref('retention') }} as expired on lines.record_id = expired.record_id
