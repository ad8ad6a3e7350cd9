-- One row per feed in feeds.yml, with the settings that the models use.
-- depends_on: {{ ref('landing') }}

select
    feed,
    feed_position,
    first_declared_at,
    cast({{ setting('enabled') }} as boolean) as is_enabled,
    {{ setting_list('sources[*].uri') }} as sources,
    {{ setting('file_order') }} as file_order,
    cast({{ setting('expected_every_hours') }} as double) as expected_every_hours,
    cast({{ setting('max_rejected_share') }} as double) as max_rejected_share,
    cast({{ setting('max_shrink_share') }} as double) as max_shrink_share,
    {{ setting('kind') }} as kind,
    {{ setting('mode') }} as mode,
    -- Products and groups are no people. They go by an id of their own.
    case {{ setting('kind') }} when 'products' then 'product_id' when 'groups' then 'group_id' end as own_id_field,
    -- Only the attributes of users and groups are merged by strategy.
    case when {{ setting('kind') }} in ('users', 'groups') then {{ setting('strategy') }} end as strategy,
    {{ setting_list('null_values[*]') }} as null_values,
    {{ setting('decimal_separator') }} as decimal_separator,
    {{ setting('thousands_separator') }} as thousands_separator,
    {{ setting('date_format') }} as date_format,
    {{ setting('timezone') }} as timezone,
    {{ setting_list('required[*]') }} as required_fields,
    {{ setting('other_fields') }} = 'keep' as keeps_other_fields,
    cast({{ setting('max_txn_age_days') }} as integer) as max_txn_age_days,
    coalesce({{ setting('event_type') }}, 'imported') as event_type,
    {{ setting('segment') }} as segment,
    {{ setting('pii') }} = 'reject' as rejects_pii,
    {{ lower(setting('requires_consent')) }} as required_purpose,
    cast({{ setting('retention_days') }} as integer) as retention_days,
    {{ setting_list('all_links[*]') }} as links,
    {{ has_processor('feed') }} as has_processor,
    -- Whether a record is more than its own line.
    cardinality(links) > 0 or has_processor as needs_assembly,
    {{ setting('id_type') }} as caret_id_type,
    {{ json_names('settings', '$.ids') }} as id_types,
    {{ setting_list('ids.*') }} as id_fields,
    {{ setting('shared_ids') }} = 'merge' as merges_shared_ids,
    cast({{ setting('create_profiles') }} as boolean)
    and {{ setting('kind') }} not in ('user_matches', 'consent', 'products', 'groups') as creates_profiles
from {{ source('raw', 'feeds') }}
where feed_position is not null
