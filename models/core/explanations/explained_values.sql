-- One row per value of a line of a `users` feed, with its strategy and whether it counts in the profile.
-- The fold says from which step on each attribute's values were kept, so this repeats none of its work.

with entries as (
    select
        lines.* exclude (id_keys, content_key),
        steps.step,
        folds.fields as folded_fields,
        folds.first_steps,
        unnest(contents.fields) as entry,
        generate_subscripts(contents.fields, 1) as value_position
    from {{ ref('explained_lines') }} as lines
    inner join {{ ref('int_contents') }} as contents on lines.content_key = contents.content_key
    left join {{ ref('int_fold_steps') }} as steps on lines.record_id = steps.record_id
    left join {{ ref('int_folds') }} as folds on steps.fold_key = folds.fold_key
    where lines.kind = 'users'
),

judged as (
    select
        entries.*,
        coalesce(attributes.attribute, entries.entry.name) as attribute,
        coalesce(settings.strategy, feeds.strategy) as strategy,
        list_min([
            entries.first_steps[place] for place in generate_series(1, len(entries.folded_fields))
            if entries.folded_fields[place].field = entries.entry.field
        ]) as first_step
    from entries
    inner join {{ ref('stg_feeds') }} as feeds on entries.feed = feeds.feed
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
    case
        when outcome <> 'in_force' then outcome
        when entry.value is null then 'clears'
        when step is null then 'counts'
        when first_step is null then 'cleared'
        when step < first_step then 'overwritten'
        when step > first_step and strategy = 'set_if_empty' then 'not_empty'
        else 'counts'
    end as outcome
from judged
where entry.value is not null or strategy = 'set_or_clear'
