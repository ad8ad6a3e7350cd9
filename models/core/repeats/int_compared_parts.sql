-- One row per pair of a middle delivery and one beside it, and text file of the two.

{{ config(meta={'is_keyed': true}) }}

with pairs as (
    select earlier_key, delivery_key as later_key from {{ ref('int_middle_parts') }}
    union
    select delivery_key as earlier_key, later_key from {{ ref('int_middle_parts') }}
),

sides as (
    select *, explode({{ list_of('earlier_key', 'later_key') }}) as delivery_key from pairs
)

select
    {{ fingerprint('sides.earlier_key', 'sides.later_key') }} as pair_key,
    parts.part_id,
    sides.delivery_key = sides.later_key as is_later,
    parts.mode
from sides
inner join {{ ref('int_delivery_keys') }} as parts on sides.delivery_key = parts.delivery_key
