-- One row per value of a content in force of a kind with `properties`.
-- The values of an order's nested lines lose their `lines.`, and line_place tells the lines apart. It is 0 for others.

{{ config(materialized='view') }}

with contents as (
    select distinct feed, kind, content_key
    from {{ ref('int_records_in_force') }}
    where
        kind in ('transactions', 'events', 'orders', 'products')
        and {{ may_have_rows(ref('stg_feeds'), "kind in ('transactions', 'events', 'orders', 'products')") }}
),

-- Materialized, or these would be worked out again for each value.
shapes as {{ materialized() }} (
    select
        contents.*,
        coalesce(
            nullif({{ list_distinct(line_places_of('stored.fields')) }}, {{ list_of() }}),
            -- Plain columns such as lines.product_id make one line.
            case
                when not {{ has_field('stored.fields', "'lines.product_id'") }} then null
                when {{ has_line_values('stored.fields', 'lines.') }} then {{ list_of(1) }}
            end
        ) as line_places,
        case
            when contents.kind = 'orders' and line_places is null then {{ has_line_values('stored.fields') }}
            else false
        end as is_order_line
    from contents
    inner join {{ ref('int_contents') }} as stored on contents.content_key = stored.content_key
),

entries as (
    select shapes.*, {{ unnest_numbered('stored.fields', 'entry', 'value_position') }}
    from shapes
    inner join {{ ref('int_contents') }} as stored on shapes.content_key = stored.content_key
),

placed as (
    select
        * {{ exclude('entry, line_places') }},
        entry.field,
        entry.value,
        entry.value_type,
        entry.places,
        {% call unnest() %}
            case
                when kind <> 'orders' or line_places is null or entry.field not like 'lines.%' then {{ list_of(0) }}
                when {{ first_place('entry.places') }} > 0 then {{ list_of(first_place('entry.places')) }}
                -- A value that is in no row, such as a rule's constant, goes to every line.
                else line_places
            end
        {% endcall %} as line_place
    from entries
    where entry.value is not null
)

select
    placed.content_key,
    placed.feed,
    placed.line_place,
    placed.value_position,
    case when placed.line_place > 0 then substr(attributes.attribute, 7) else attributes.attribute end as name,
    case
        when placed.line_place > 0 then {{ list_slice('placed.places', 2) }}
        -- A transaction lists the values of a JSON array under their dotted names.
        when placed.kind <> 'transactions' or cardinality(feeds.links) > 0 then placed.places
    end as places,
    placed.value,
    placed.value_type,
    placed.line_place > 0 or placed.is_order_line as is_of_order_line,
    -- Whether it has a column of its own.
    own_fields.field is not null
    and (not own_fields.is_of_order_line or placed.line_place > 0 or placed.is_order_line) as is_own
from placed
inner join {{ ref('stg_feeds') }} as feeds on placed.feed = feeds.feed
inner join {{ ref('int_attributes') }} as attributes
    on placed.kind = attributes.kind and placed.field = attributes.field
left join {{ ref('own_fields') }} as own_fields on placed.kind = own_fields.kind and placed.field = own_fields.field
