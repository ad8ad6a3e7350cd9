-- One row per feed: its settings, and which of its fields need a closer look.

with field_settings as (
    select
        feed,
        list(field order by field) as ruled_fields,
        bool_or(strategy = 'sum') as has_summed_field
    from {{ ref('int_field_settings') }}
    group by feed
)

select
    feeds.*,
    coalesce(field_settings.ruled_fields, []) as ruled_fields,
    coalesce(feeds.strategy = 'sum' or feeds.kind = 'consent' or feeds.rejects_pii, false) as rules_every_field,
    coalesce(feeds.strategy = 'sum' or field_settings.has_summed_field, false) as has_sum
from {{ ref('stg_feeds') }} as feeds
left join field_settings on feeds.feed = field_settings.feed
