-- One row per distinct row of seeds/identity_fixes.csv, with its ids as they are typed there.

select lower(action) as action, id_type, id_value, other_id_type, other_id_value, min(note) as note
from {{ ref('identity_fixes') }}
group by lower(action), id_type, id_value, other_id_type, other_id_value
