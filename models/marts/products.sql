-- One row per product: its last line in force, of whichever feed.

with last_lines as (
    select content_key
    from {{ ref('int_records_in_force') }}
    where kind = 'products'
    qualify row_number() over (partition by profile_key order by apply_order desc) = 1
)

select
    {{ item_at('contents.ids', 1) }}.id_value as product_id,
    {{ value_of('contents.fields', 'name') }} as name,
    {{ amount(value_of('contents.fields', 'price')) }} as price,
    {{ value_of('contents.fields', 'currency') }} as currency,
    {{ value_of('contents.fields', 'category') }} as category,
    cast(coalesce(properties.properties, '{}') as {{ sql_type('json') }}) as properties
from last_lines
inner join {{ ref('int_contents') }} as contents on last_lines.content_key = contents.content_key
left join {{ ref('int_properties') }} as properties on last_lines.content_key = properties.content_key
