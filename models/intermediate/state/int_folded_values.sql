-- One row per value that is left when the steps of a new fold are applied in order, each by its strategy.

{{ config(materialized='view') }}

with changes as {{ materialized(false) }} (
    select * from {{ ref('int_new_fold_values') }}
    where value is not null or strategy = 'set_or_clear'
),

-- `set` with a value, and `set_or_clear` with or without, replace all that came before.
spans as (
    select
        fold_key,
        field,
        greatest(min(step), max(case when strategy in ('set', 'set_or_clear') then step else 0 end)) as first_step,
        max(step) as last_step
    from changes
    group by fold_key, field
),

since_last_replacement as (
    select
        changes.fold_key, changes.field, changes.value, changes.value_type, changes.step, changes.strategy,
        -- Most attributes are left with the values of one line, as they stand.
        spans.first_step = spans.last_step and not changes.needs_folding as is_settled
    from changes
    inner join spans on changes.fold_key = spans.fold_key and changes.field = spans.field
    where changes.step >= spans.first_step and changes.value is not null
),

-- `set_if_empty` counts only as the first step that brings a value. `add` always counts.
applied as (
    select
        *,
        step <= max(case when strategy = 'sum' then step else 0 end) over attribute as is_summed
    from since_last_replacement
    where is_settled is not true
    window attribute as (partition by fold_key, field)
    qualify strategy <> 'set_if_empty' or step = min(step) over attribute
),

-- `sum` leaves one value: its own numbers plus those that were held. Held values are a set, so a repeat counts once.
terms as (
    select fold_key, field, value, step
    from applied
    where is_summed and strategy = 'sum'

    union all

    select fold_key, field, value, min(step) as step
    from applied
    where is_summed and strategy <> 'sum' and {{ is_summable(plain_number('value', "'.'", 'null')) }}
    group by fold_key, field, value
),

sums as (
    select
        fold_key,
        field,
        sum({{ exact_number('value') }}) as total,
        bool_and({{ is_whole_number('value') }}) as is_integer,
        min(step) as step
    from terms
    group by fold_key, field
),

remaining as (
    select fold_key, field, value, value_type, step
    from applied
    where not is_summed

    union all

    select
        fold_key,
        field,
        {{ exact_number_text('total', 'is_integer') }} as value,
        case when is_integer then 'integer' else 'float' end as value_type,
        step
    from sums
)

select fold_key, field, value, value_type, step as first_step
from since_last_replacement
where is_settled

union all

select fold_key, field, value, min(value_type) as value_type, min(step) as first_step
from remaining
group by fold_key, field, value
