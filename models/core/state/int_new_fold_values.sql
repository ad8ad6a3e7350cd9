-- One row per value, or empty field, of each step of a fold that no build has done yet, with its strategy.

{{ config(materialized='view') }}

with stored as (
    {{ stored_keys('int_folds', 'fold_key', 'uuid') }}
),

steps as (
    select distinct steps.fold_key, steps.step, steps.feed, steps.content_key, steps.needs_folding
    from {{ ref('int_fold_steps') }} as steps
    anti join stored on steps.fold_key = stored.fold_key
),

entries as (
    select steps.*, {{ unnest_numbered('contents.fields', 'entry', 'value_position') }}
    from steps
    inner join {{ ref('int_contents') }} as contents on steps.content_key = contents.content_key
)

select
    entries.fold_key,
    entries.step,
    entries.needs_folding,
    entries.value_position,
    entries.entry.field,
    entries.entry.value,
    entries.entry.value_type,
    coalesce(settings.strategy, feeds.strategy) as strategy
from entries
inner join {{ ref('int_feed_plans') }} as feeds on entries.feed = feeds.feed
left join {{ ref('int_field_settings') }} as settings
    on entries.feed = settings.feed and entries.entry.field = settings.field
