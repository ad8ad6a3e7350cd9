-- One row per text file of a middle delivery, with the keys of that delivery and of those before and after it.
-- What all three say of a user adds nothing to matching or to the lines in force, so it is left out of the middle one.

with parts as (
    select parts.*, delivery_keys.delivery_key, delivery_keys.has_shared_records
    from {{ ref('int_imported_parts') }} as parts
    inner join {{ ref('int_delivery_keys') }} as delivery_keys on parts.part_id = delivery_keys.part_id
    inner join {{ ref('stg_feeds') }} as feeds on parts.feed = feeds.feed
    -- Under these settings, what becomes of a line depends on when it came.
    where feeds.retention_days is null and not (feeds.mode = 'changes' and cardinality(feeds.deletion_marks) > 0)
),

deliveries as (
    select
        feed, deliveries_ago, delivery_key,
        min(landing_position) as first_landing_position,
        max(landing_position) as last_landing_position
    from parts
    group by feed, deliveries_ago, delivery_key
)

select
    parts.part_id,
    parts.feed,
    earlier.delivery_key as earlier_key,
    middle.delivery_key,
    later.delivery_key as later_key
from parts
inner join deliveries as middle on parts.delivery_key = middle.delivery_key
inner join deliveries as earlier on middle.feed = earlier.feed and middle.deliveries_ago + 1 = earlier.deliveries_ago
inner join deliveries as later on middle.feed = later.feed and middle.deliveries_ago - 1 = later.deliveries_ago
where
    parts.has_shared_records
    -- The line in which an id first landed decides the id of its profile.
    and least(earlier.last_landing_position, later.last_landing_position) < middle.first_landing_position
