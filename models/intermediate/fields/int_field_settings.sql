-- One row per feed and field that a rule, a setting or the feed's kind speaks of.
-- The values of these fields are looked at one by one; all others pass through untouched.

with required_fields as (
    select feed, unnest(required_fields) as field_name from {{ ref('stg_feeds') }}
),

mentions as (
    select
        feeds.feed,
        own_fields.field,
        own_fields.own_type,
        own_fields.is_required and feeds.segment is null as is_required,
        own_fields.field = feeds.own_id_field as is_id,
        true as stays
    from {{ ref('stg_feeds') }} as feeds
    inner join {{ ref('int_own_fields') }} as own_fields on feeds.kind = own_fields.kind

    union all by name
    select feeds.feed, specs.field, true as stays
    from {{ ref('stg_feeds') }} as feeds
    cross join {{ ref('stg_event_specs') }} as specs
    where feeds.kind = 'events'

    union all by name
    select feed, field, true as is_id, true as stays from {{ ref('stg_feed_ids') }}

    union all by name
    select feed, lower(field_name) as field, true as is_required from required_fields

    union all by name
    select feed, source_field as field, action <> 'copy' as is_consumed, true as stays from {{ ref('stg_field_rules') }}

    union all by name
    select feed, target_field as field, strategy from {{ ref('stg_field_rules') }}
)

select
    feed,
    field,
    max(own_type) as own_type,
    max(strategy) as strategy,
    count_if(is_id is true) > 0 as is_id,
    count_if(is_required is true) > 0 as is_required,
    -- Whether a rule takes the delivered field away, to rewrite, rename or delete it.
    count_if(is_consumed is true) > 0 as is_consumed,
    -- Whether the delivered field is spared by `other_fields: drop`.
    count_if(stays is true) > 0 as is_spared
from mentions
where field is not null
group by feed, field
