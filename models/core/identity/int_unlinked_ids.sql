-- One row per stored record and id that it counts as lacking, because an `unlink` fix parts it from a better one there.
-- The summaries are written after any erasure. depends_on: {{ ref('int_part_summaries') }}

with pairs as (
    select id_key, other_id_key from {{ ref('int_fixes') }}
    where action = 'unlink'
    union
    select other_id_key as id_key, id_key as other_id_key from {{ ref('int_fixes') }}
    where action = 'unlink'
),

ids as (
    select record_id, text_id, {{ unnest_numbered('ids', 'id', 'id_position') }}
    from {{ ref('int_stored_records') }}
    where cardinality(ids) > 1 and {{ may_have_rows(ref('int_fixes'), "action = 'unlink'") }}
),

named as (
    select ids.record_id, ids.text_id, ids.id_position, pairs.id_key, pairs.other_id_key
    from ids
    inner join pairs on {{ id_key('ids.id') }} = pairs.id_key
)

select lower_ids.record_id, lower_ids.text_id, lower_ids.id_key, lower_ids.other_id_key as better_id_key
from named as lower_ids
inner join named as better_ids
    on
        {{ stored_record_key('lower_ids') }} = {{ stored_record_key('better_ids') }}
        and lower_ids.other_id_key = better_ids.id_key
        and lower_ids.id_key = better_ids.other_id_key
where lower_ids.id_position > better_ids.id_position
