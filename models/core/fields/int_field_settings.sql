-- One row per feed and field that a rule, a setting or the feed's kind speaks of.
-- The values of these fields are looked at one by one; all others pass through untouched.

with required_fields as (
    select feed, explode(required_fields) as field_name from {{ ref('stg_feeds') }}
),

deletion_marks as (
    select feed, explode(deletion_marks) as mark from {{ ref('stg_feeds') }}
),

-- Each mention gives a field one trait.
mentions as (
    select feeds.feed, own_fields.field, 'own' as trait, own_fields.own_type as detail
    from {{ ref('stg_feeds') }} as feeds
    inner join {{ ref('own_fields') }} as own_fields on feeds.kind = own_fields.kind
    union all
    select feeds.feed, own_fields.field, 'required' as trait, null as detail
    from {{ ref('stg_feeds') }} as feeds
    inner join {{ ref('own_fields') }} as own_fields on feeds.kind = own_fields.kind
    where own_fields.is_required and feeds.segment is null
    union all
    select feeds.feed, specs.field, 'specified' as trait, null as detail
    from {{ ref('stg_feeds') }} as feeds
    cross join {{ ref('stg_event_specs') }} as specs
    where feeds.kind = 'events'
    union all
    select feed, own_id_field as field, 'id' as trait, null as detail from {{ ref('stg_feeds') }}
    union all
    select feed, field, 'id' as trait, null as detail from {{ ref('stg_feed_ids') }}
    union all
    select feed, {{ lower('field_name') }} as field, 'required' as trait, null as detail from required_fields
    union all
    select feed, updated_at_field as field, 'own' as trait, 'timestamp' as detail from {{ ref('stg_feeds') }}
    union all
    select feed, updated_at_field as field, 'mark' as trait, null as detail from {{ ref('stg_feeds') }}
    union all
    select feed, {{ lower('mark.field') }} as field, 'mark' as trait, null as detail from deletion_marks
    union all
    select feed, source_field as field, 'source' as trait, action as detail from {{ ref('stg_field_rules') }}
    union all
    select feed, target_field as field, 'target' as trait, strategy as detail from {{ ref('stg_field_rules') }}
)

select
    feed,
    field,
    max(detail) filter (where trait = 'own') as own_type,
    max(detail) filter (where trait = 'target') as strategy,
    bool_or(trait = 'id') as is_id,
    bool_or(trait = 'required') as is_required,
    -- Whether a rule or a setting needs it to be delivered.
    bool_or(trait = 'source') or (bool_or(trait = 'mark') and not bool_or(trait = 'target')) as is_source,
    -- Whether a rule takes the delivered field away, to rewrite, rename or delete it.
    bool_or(trait = 'source' and detail <> 'copy') as is_consumed,
    -- Whether the delivered field is spared by `other_fields: drop`.
    bool_or(trait in ('own', 'specified', 'id', 'source')) as is_spared
from mentions
where field is not null
group by feed, field
