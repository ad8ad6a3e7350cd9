-- One row per fold in use: the attribute values that its records leave.

{{ config(materialized='incremental', post_hook="{{ forget_unused_folds(ref('int_fold_steps')) }}") }}

select
    folded.fold_key,
    array_agg({{ struct_of(field='folded.field', value='folded.value', value_type='folded.value_type') }}) as fields,
    -- For each entry of fields, the first step that went into it.
    array_agg(folded.first_step) as first_steps
from {{ ref('int_folded_values') }} as folded
{{ unless_stored('folded', 'fold_key') }}
group by folded.fold_key
