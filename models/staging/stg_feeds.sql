-- One row per feed in feeds.yml, with the settings that the models use.
-- depends_on: {{ ref('landing') }}

select
    feed,
    feed_position,
    first_declared_at,
    cast(settings ->> 'enabled' as boolean) as is_enabled,
    settings ->> '$.sources[*].uri' as sources,
    settings ->> 'file_order' as file_order,
    cast(settings ->> 'expected_every_hours' as double) as expected_every_hours,
    cast(settings ->> 'max_rejected_share' as double) as max_rejected_share,
    cast(settings ->> 'max_shrink_share' as double) as max_shrink_share,
    settings ->> 'kind' as kind,
    settings ->> 'mode' as mode,
    -- Products and groups are no people. They go by an id of their own.
    case settings ->> 'kind' when 'products' then 'product_id' when 'groups' then 'group_id' end as own_id_field,
    -- Only the attributes of users and groups are merged by strategy.
    case when (settings ->> 'kind') in ('users', 'groups') then settings ->> 'strategy' end as strategy,
    settings ->> '$.null_values[*]' as null_values,
    settings ->> 'decimal_separator' as decimal_separator,
    settings ->> 'thousands_separator' as thousands_separator,
    settings ->> 'date_format' as date_format,
    settings ->> 'timezone' as timezone,
    settings ->> '$.required[*]' as required_fields,
    (settings ->> 'other_fields') = 'keep' as keeps_other_fields,
    cast(settings ->> 'max_txn_age_days' as integer) as max_txn_age_days,
    coalesce(settings ->> 'event_type', 'imported') as event_type,
    settings ->> 'segment' as segment,
    (settings ->> 'pii') = 'reject' as rejects_pii,
    lower(settings ->> 'requires_consent') as required_purpose,
    cast(settings ->> 'retention_days' as integer) as retention_days,
    settings ->> '$.all_links[*]' as links,
    {{ has_processor('feed') }} as has_processor,
    -- Whether a record is more than its own line.
    len(links) > 0 or has_processor as needs_assembly,
    settings ->> 'id_type' as caret_id_type,
    json_keys(settings, 'ids') as id_types,
    settings ->> '$.ids.*' as id_fields,
    (settings ->> 'shared_ids') = 'merge' as merges_shared_ids,
    cast(settings ->> 'create_profiles' as boolean)
    and (settings ->> 'kind') not in ('user_matches', 'consent', 'products', 'groups') as creates_profiles
from {{ source('raw', 'feeds') }}
where feed_position is not null
