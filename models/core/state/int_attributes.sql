-- One row per kind of feed and field that it has delivered: its one spelling, and the type of its values.

with entries as (
    select parts.kind, parts.feed, parts.apply_position, parts.delivery_date, explode(summaries.fields) as entry
    from {{ ref('int_imported_parts') }} as parts
    inner join {{ ref('int_part_summaries') }} as summaries on parts.part_id = summaries.part_id
),

delivered as (
    select
        entries.*,
        {{ lower('entries.entry.name') }} as field,
        rules.target_name,
        -- An empty field says nothing of its type, but its rule does.
        coalesce(entries.entry.value_type, rules.cast_to) as value_type,
        coalesce(rules.strategy, feeds.strategy) as strategy
    from entries
    inner join {{ ref('stg_feeds') }} as feeds on entries.feed = feeds.feed
    left join {{ ref('stg_field_rules') }} as rules
        on entries.feed = rules.feed and {{ lower('entries.entry.name') }} = rules.target_field
)

select
    kind,
    field,
    -- As a rule spells it, else as first delivered.
    min_by(
        coalesce(target_name, entry.name),
        (target_name is null, apply_position, entry.first_line_number, target_name, entry.name)
    ) as attribute,
    case
        when count(distinct value_type) = 1 then min(value_type)
        -- Whole and broken numbers agree within one feed, and in a sum.
        when
            bool_and(value_type in ('integer', 'float'))
            and (count(distinct feed) filter (where value_type is not null) = 1 or bool_or(strategy = 'sum'))
            then 'float'
        else 'string'
    end as value_type,
    min({{ line_order('apply_position', 'entry.first_line_number') }}) as first_apply_order,
    min_by(feed, apply_position) as first_feed,
    max(delivery_date) filter (where entry.value_type is not null) as last_delivery_date
from delivered
group by kind, field
