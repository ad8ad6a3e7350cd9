-- A feed with `expected_every_hours` has had no file for that long.

select * from {{ ref('needs_attention') }}
where cause = 'overdue'
