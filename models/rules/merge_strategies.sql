-- One row per value that still counts when a profile's lines are applied in order, each field by its strategy.
-- `step` numbers the lines, and fold_key stands for the profile. The values with is_summed are added up afterwards.

-- `set` with a value, and `set_or_clear` with or without, replace all that came before.
with spans as (
    select
        fold_key,
        field,
        greatest(min(step), max(case when strategy in ('set', 'set_or_clear') then step else 0 end)) as first_step,
        max(step) as last_step
    from {{ ref('int_new_fold_values') }}
    where value is not null or strategy = 'set_or_clear'
    group by fold_key, field
),

since_last_replacement as (
    select
        changes.fold_key, changes.step, changes.value_position, changes.strategy,
        changes.field, changes.value, changes.value_type,
        -- Most attributes are left with the values of one line, as they stand.
        spans.first_step = spans.last_step and not changes.needs_folding as is_settled
    from {{ ref('int_new_fold_values') }} as changes
    inner join spans on changes.fold_key = spans.fold_key and changes.field = spans.field
    where changes.step >= spans.first_step and changes.value is not null
)

select *, false as is_summed
from since_last_replacement
where is_settled

union all

-- `add` always counts. `sum` takes in all that was held before it.
select *, step <= max(case when strategy = 'sum' then step else 0 end) over attribute as is_summed
from since_last_replacement
where is_settled is not true
window attribute as (partition by fold_key, field)
-- `set_if_empty` counts only as the first step that brings a value.
qualify strategy <> 'set_if_empty' or step = min(step) over attribute
