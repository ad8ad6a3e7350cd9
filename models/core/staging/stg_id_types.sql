-- One row per type of id, with how it is cleaned and checked.

select
    id_type,
    cast(cast(rank as double) as integer) as id_rank,
    {{ is_yes('is_device') }} as is_device,
    {{ is_yes('is_lower_cased') }} as is_lower_cased,
    pattern
from {{ ref('id_types') }}
