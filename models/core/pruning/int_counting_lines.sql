-- One row per line that is in force, or would be if it were matched and had consent.

select lines.record_id
from {{ ref('refresh_modes') }} as lines
anti join {{ ref('deleted_lines') }} as deleted on lines.record_id = deleted.record_id
anti join {{ ref('retention') }} as expired on lines.record_id = expired.record_id
