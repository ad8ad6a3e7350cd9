-- One row per product: its last line in force, of whichever feed has the highest `priority`.

select
    lines.best_id as product_id,
    lines.name,
    lines.price,
    lines.currency,
    lines.category,
    {{ as_object('properties.properties') }} as properties
from {{ ref('int_own_values') }} as lines
inner join {{ ref('stg_feeds') }} as feeds on lines.feed = feeds.feed
left join {{ ref('int_properties') }} as properties on lines.content_key = properties.content_key
where lines.kind = 'products'
qualify row_number() over (partition by lines.profile_key order by feeds.priority desc, lines.apply_order desc) = 1
