-- One row per fold in use: the attribute values that its records leave, with sums added up and each value once.
-- Only a sum that is unknown has a null.

{{ config(materialized='stored', meta={'work': 'folds'}) }}

with counted as (
    select * from {{ ref('merge_strategies') }}
),

-- A sum is of its own numbers and those that were held. Held values are a set, so a repeat counts once.
terms as (
    select fold_key, field, value, step, true as is_new
    from counted
    where is_summed and strategy = 'sum'

    union all

    select fold_key, field, value, min(step) as step, false as is_new
    from counted
    where is_summed and strategy <> 'sum' and {{ is_summable(plain_number('value', "'.'", 'null')) }}
    group by fold_key, field, value
),

sums as (
    select
        fold_key,
        field,
        sum({{ exact_number('value') }}) as total,
        bool_and({{ is_whole_number('value') }}) as is_integer,
        min(step) as step,
        max(step) filter (where not is_new) > min(step) filter (where is_new) as is_mixed
    from terms
    group by fold_key, field
),

-- So does a value that `add` brings while the total equals it.
mixed_terms as (
    select
        terms.fold_key,
        terms.field,
        {{ ordered_list(
            struct_of(amount='cast(terms.value as decimal(37, 15))', is_new='terms.is_new'), 'terms.step'
        ) }} as in_order
    from terms
    inner join sums on terms.fold_key = sums.fold_key and terms.field = sums.field
    where sums.is_mixed
    group by terms.fold_key, terms.field
),

-- The linter cannot parse the lambda in this macro.
totals as (
    select
        sums.* {{ exclude('total') }},
        unknown_sums.field is null as is_known,
        coalesce({{ exact_number(total_without_repeats('mixed_terms.in_order')) }}, sums.total) as total -- noqa: PRS
    from sums
    left join {{ ref('mixed_sums') }} as unknown_sums
        on sums.fold_key = unknown_sums.fold_key and sums.field = unknown_sums.field
    left join mixed_terms on sums.fold_key = mixed_terms.fold_key and sums.field = mixed_terms.field
),

remaining as (
    select fold_key, field, value, value_type, step
    from counted
    where not is_summed and is_settled is not true

    union all

    select
        fold_key,
        field,
        case when is_known then {{ exact_number_text('total', 'is_integer') }} end as value,
        case when is_integer then 'integer' else 'float' end as value_type,
        step
    from totals
),

folded as (
    select fold_key, field, value, value_type, step
    from counted
    where is_settled

    union all

    select fold_key, field, value, min(value_type) as value_type, min(step) as step
    from remaining
    group by fold_key, field, value
)

select
    fold_key,
    array_agg({{ struct_of(field='field', value='value', value_type='value_type') }}) as fields,
    -- For each entry of fields, the first step that went into it.
    array_agg(step) as first_steps
from folded
{{ unless_stored('folded', 'fold_key') }}
group by fold_key
