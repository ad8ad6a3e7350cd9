-- One row per feed and id type that it delivers. A caret feed's id starts the line, so it has no field.

with declared as (
    select feed, id_fields, {{ unnest_numbered('id_types', 'id_type', 'place') }}
    from {{ ref('stg_feeds') }}
),

feed_ids as (
    select feed, id_type, try_element_at(id_fields, place) as field_name
    from declared

    union all

    select feed, caret_id_type as id_type, null as field_name
    from {{ ref('stg_feeds') }}
    where caret_id_type is not null
)

select feed_ids.feed, feed_ids.field_name, {{ lower('feed_ids.field_name') }} as field, id_types.*
from feed_ids
inner join {{ ref('stg_id_types') }} as id_types on feed_ids.id_type = id_types.id_type
