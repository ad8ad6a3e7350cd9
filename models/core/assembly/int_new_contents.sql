-- One row per row of int_new_fields, without the fields. Most checks need no more.

select content_key, part_id, feed, caret_id, fault
from {{ ref('int_new_fields') }}
