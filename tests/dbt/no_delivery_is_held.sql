-- A held delivery changes nothing until its cause goes.

select * from {{ ref('needs_attention') }}
where cause = 'held_delivery'
