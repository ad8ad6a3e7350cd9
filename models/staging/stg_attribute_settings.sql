-- One row per attribute with settings of its own.

select
    {{ lower(trimmed('attribute')) }} as field,
    {{ trimmed('display_name') }} as display_name,
    {{ is_yes('is_list') }} as is_list
from {{ ref('attribute_settings') }}
