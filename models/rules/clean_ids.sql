-- One row per id of a person in a new line, in the spelling by which it is matched.
-- An id that is typed to `firstparty explain` or `erase` comes through here too, without a line. So keep it a view.

select
    *,
    case when is_lower_cased then in_lower_case else value end as id_value
from {{ ref('int_delivered_ids') }}
