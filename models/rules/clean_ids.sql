-- One row per id of a person in a new line, in the spelling by which it is matched.
-- The ids in the seeds come through here too, and one that is typed to `explain` or `erase`. So keep it a view.

select
    *,
    case
        when cleaned_as = 'email' then as_email
        when cleaned_as = 'phone' then as_phone
        -- As their makers write them, so that an opt-out counts in any letter case.
        when id_type = 'idfa' then upper(plain_value)
        when id_type = 'aaid' or is_lower_cased then in_lower_case
        else plain_value
    end as id_value
from {{ ref('int_id_readings') }}
