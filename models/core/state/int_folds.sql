-- One row per fold in use: the attribute values that its records leave, with sums added up and each value once.

{{ config(materialized='stored', meta={'work': 'folds'}) }}

with counted as (
    select * from {{ ref('merge_strategies') }}
),

-- A sum is of its own numbers and those that were held. Held values are a set, so a repeat counts once.
terms as (
    select fold_key, field, value, step
    from counted
    where is_summed and strategy = 'sum'

    union all

    select fold_key, field, value, min(step) as step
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
        min(step) as step
    from terms
    group by fold_key, field
),

remaining as (
    select fold_key, field, value, value_type, step
    from counted
    where not is_summed and is_settled is not true

    union all

    select
        fold_key,
        field,
        {{ exact_number_text('total', 'is_integer') }} as value,
        case when is_integer then 'integer' else 'float' end as value_type,
        step
    from sums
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
