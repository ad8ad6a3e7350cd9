-- One row per row of int_link_reach that is followed. A file past the limits follows only the keys that are not
-- crowded, by which an erasure finds a person's rows.

{{ config(materialized='view') }}

select reach.file_id, reach.parent_id, reach.link, reach.copy_id
from {{ ref('int_link_reach') }} as reach
left join {{ ref('link_limits') }} as failed on reach.file_id = failed.file_id
where failed.file_id is null or not reach.is_crowded
