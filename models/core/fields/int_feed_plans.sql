-- One row per feed: its settings, and which of its fields need a closer look.

with field_settings as (
    select
        feed,
        array_sort(array_agg(field)) as ruled_fields,
        array_sort(array_agg(field) filter (where is_source)) as source_fields,
        bool_or(strategy = 'sum') as has_summed_field
    from {{ ref('int_field_settings') }}
    group by feed
),

-- The rules whose target may meet a delivered field that stays. A rule that makes a new field has no source.
writers as (
    select
        feed,
        array_agg({{ struct_of(
            source_field="case when action <> 'new' then source_field end", target_field='target_field'
        ) }}) as writers
    from {{ ref('stg_field_rules') }}
    where action in ('new', 'copy') or target_field <> source_field
    group by feed
),

-- The cells of a sheet are not text until they are read, and a time in Parquet may name no zone.
typed_feeds as (
    select distinct parts.feed
    from {{ ref('int_pending_parts') }} as parts
    inner join {{ ref('stg_feeds') }} as feeds on parts.feed = feeds.feed
    where parts.format = 'excel' or (contains(parts.header_line, '"clock_time"') and feeds.timezone <> 'UTC')
)

select
    feeds.*,
    coalesce(field_settings.ruled_fields, {{ list_of() }}) as ruled_fields,
    field_settings.source_fields,
    writers.writers,
    coalesce(feeds.strategy = 'sum' or feeds.kind = 'consent' or feeds.rejects_pii, false)
    or typed_feeds.feed is not null as rules_every_field,
    coalesce(feeds.strategy = 'sum' or field_settings.has_summed_field, false) as has_sum
from {{ ref('stg_feeds') }} as feeds
left join field_settings on feeds.feed = field_settings.feed
left join typed_feeds on feeds.feed = typed_feeds.feed
left join writers on feeds.feed = writers.feed
