-- One row per attribute with settings of its own.

select attribute, {{ lower(field_name('attribute')) }} as field, display_name, {{ is_yes('is_list') }} as is_list
from {{ ref('attribute_settings') }}
