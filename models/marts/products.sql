-- One row per product: its last line in force, of whichever feed.

select
    lines.best_id as product_id,
    lines.name,
    lines.price,
    lines.currency,
    lines.category,
    {{ as_object('properties.properties') }} as properties
from {{ ref('int_own_values') }} as lines
left join {{ ref('int_properties') }} as properties on lines.content_key = properties.content_key
where lines.kind = 'products'
qualify row_number() over (partition by lines.profile_key order by lines.apply_order desc) = 1
