-- One row per blocked id, in lower case.

select distinct {{ lower('id_value') }} as id_value
from {{ ref('blocked_ids') }}
