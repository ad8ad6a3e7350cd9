-- One row per value of a line of a `users` feed, with its strategy and whether it counts in the profile.
-- The fold says from which step on each attribute's values were kept, so this repeats none of its work.

-- `firstparty explain` names the profile, which spares it the folds of all others.
with folds as (
    select * from {{ ref('int_folds') }}
    where fold_key in (
        select profiles.fold_key from {{ ref('int_profile_keys') }} as profiles
        where coalesce(cast(profiles.profile_key as string) = {{ session_text('profile_id') }}, true)
    )
),

folded as (
    select fold_key, unnest(fields) as entry, unnest(first_steps) as step from folds
),

first_steps as (
    select fold_key, entry.field, min(step) as first_step, bool_or(entry.value is null) as is_unknown
    from folded
    group by fold_key, entry.field
),

entries as (
    select
        lines.* exclude (content_key),
        steps.step,
        steps.fold_key,
        unnest(contents.fields) as entry,
        generate_subscripts(contents.fields, 1) as value_position
    from {{ ref('explained_lines') }} as lines
    inner join {{ ref('int_contents') }} as contents on lines.content_key = contents.content_key
    left join {{ ref('int_fold_steps') }} as steps on lines.record_id = steps.record_id
    where lines.kind = 'users'
),

judged as (
    select
        entries.*,
        coalesce(attributes.attribute, entries.entry.name) as attribute,
        coalesce(settings.strategy, feeds.strategy) as strategy,
        first_steps.first_step,
        first_steps.is_unknown,
        feeds.priority < deciding_feeds.priority as is_outranked
    from entries
    inner join {{ ref('stg_feeds') }} as feeds on entries.feed = feeds.feed
    left join first_steps on entries.fold_key = first_steps.fold_key and entries.entry.field = first_steps.field
    left join {{ ref('int_fold_steps') }} as deciding
        on entries.profile_key = deciding.profile_key and first_steps.first_step = deciding.step
    left join {{ ref('stg_feeds') }} as deciding_feeds on deciding.feed = deciding_feeds.feed
    left join {{ ref('int_field_settings') }} as settings
        on entries.feed = settings.feed and entries.entry.field = settings.field
    left join {{ ref('int_attributes') }} as attributes
        on entries.kind = attributes.kind and entries.entry.field = attributes.field
)

select
    record_id,
    value_position,
    attribute,
    entry.value,
    strategy,
    feed,
    source_file,
    line_number,
    apply_order,
    step,
    case
        when outcome <> 'in_force' then outcome
        when entry.value is null then 'clears'
        when step is null then 'counts'
        when first_step is null then 'cleared'
        when step < first_step and is_outranked then 'outranked'
        when step < first_step then 'overwritten'
        when step > first_step and strategy = 'set_if_empty' then 'not_empty'
        when is_unknown and strategy = 'sum' then 'unknown_sum'
        else 'counts'
    end as outcome
from judged
where entry.value is not null or strategy = 'set_or_clear'
