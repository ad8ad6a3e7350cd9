-- One row per type of id, with how it is cleaned and checked.

select
    id_type,
    cast(cast(rank as double) as integer) as id_rank,
    {{ is_yes('is_device') }} as is_device,
    {{ is_yes('is_lower_cased') }} as is_lower_cased,
    {{ is_yes('allows_several') }} as allows_several,
    {{ is_yes('joins_profiles') }} as joins_profiles,
    lower(cleaned_as) as cleaned_as,
    pattern
from {{ ref('id_types') }}
