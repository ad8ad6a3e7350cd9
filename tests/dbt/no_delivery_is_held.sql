-- A held delivery changes nothing until its cause goes or it is approved.

select * from {{ ref('needs_attention') }}
where cause = 'held_delivery'
