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
    -- Only user attributes are merged by strategy.
    case when (settings ->> 'kind') = 'users' then settings ->> 'strategy' end as strategy,
    settings ->> '$.null_values[*]' as null_values,
    settings ->> 'decimal_separator' as decimal_separator,
    settings ->> 'thousands_separator' as thousands_separator,
    settings ->> 'date_format' as date_format,
    settings ->> 'timezone' as timezone,
    settings ->> '$.required[*]' as required_fields,
    (settings ->> 'other_fields') = 'keep' as keeps_other_fields,
    cast(settings ->> 'max_txn_age_days' as integer) as max_txn_age_days,
    settings ->> 'id_type' as caret_id_type,
    json_keys(settings, 'ids') as id_types,
    settings ->> '$.ids.*' as id_fields,
    (settings ->> 'shared_ids') = 'merge' as merges_shared_ids,
    cast(settings ->> 'create_profiles' as boolean) and (settings ->> 'kind') <> 'user_matches' as creates_profiles
from {{ source('raw', 'feeds') }}
where feed_position is not null
