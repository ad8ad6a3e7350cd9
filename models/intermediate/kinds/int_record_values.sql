-- One row per value of a content in force of a kind with `properties`.
-- The values of an order's nested lines lose their `lines.`, and line_place tells the lines apart. It is 0 for others.

{{ config(materialized='view') }}

with contents as (
    select distinct feed, kind, content_key
    from {{ ref('int_records_in_force') }}
    where kind in ('transactions', 'events', 'orders', 'products')
),

entries as (
    select
        contents.*,
        {{ has_nested_lines('stored.fields') }} as has_nested_lines,
        {{ value_of('stored.fields', 'product_id') }} is not null and not has_nested_lines as is_order_line,
        list_distinct([
            {{ first_place('entry.places') }} for entry in stored.fields if starts_with(entry.field, 'lines.')
        ]) as row_places,
        -- Plain columns such as lines.product_id make one line.
        case
            when len(row_places) = 0 and {{ value_of('stored.fields', 'lines.product_id') }} is not null then [1]
            else row_places
        end as line_places,
        unnest(stored.fields) as entry,
        generate_subscripts(stored.fields, 1) as value_position
    from contents
    inner join {{ ref('int_contents') }} as stored on contents.content_key = stored.content_key
),

placed as (
    select
        *,
        kind = 'orders' and starts_with(entry.field, 'lines.') and len(line_places) > 0 as is_in_line,
        -- A value that is in no row, such as a rule's constant, goes to every line.
        unnest(
            case
                when not is_in_line then [0]
                when {{ first_place('entry.places') }} is null then line_places
                else [{{ first_place('entry.places') }}]
            end
        ) as line_place
    from entries
    where entry.value is not null
)

select
    placed.content_key,
    placed.feed,
    placed.line_place,
    placed.value_position,
    case when placed.is_in_line then substr(attributes.attribute, 7) else attributes.attribute end as name,
    case
        when placed.is_in_line then placed.entry.places[2:]
        -- A transaction lists the values of a JSON array under their dotted names.
        when placed.kind <> 'transactions' or len(feeds.links) > 0 then placed.entry.places
    end as places,
    placed.entry.value,
    placed.entry.value_type,
    -- Whether it has a column of its own.
    own_fields.field is not null
    and (not own_fields.is_of_order_line or placed.is_in_line or placed.is_order_line) as is_own,
    placed.is_in_line or (placed.kind = 'orders' and placed.is_order_line) as is_of_order_line
from placed
inner join {{ ref('stg_feeds') }} as feeds on placed.feed = feeds.feed
inner join {{ ref('int_attributes') }} as attributes
    on placed.kind = attributes.kind and placed.entry.field = attributes.field
left join {{ ref('int_own_fields') }} as own_fields
    on placed.kind = own_fields.kind and placed.entry.field = own_fields.field
