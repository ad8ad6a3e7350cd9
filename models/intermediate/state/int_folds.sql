-- One row per fold in use: the attribute values that its records leave.

{{ config(
    materialized='incremental',
    post_hook="delete from {{ this }} where fold_key not in (select fold_key from {{ ref('int_fold_steps') }})"
) }}

select
    folded.fold_key,
    list({ 'field': folded.field, 'value': folded.value, 'value_type': folded.value_type }) as fields,
    -- For each entry of fields, the first step that went into it.
    list(folded.first_step) as first_steps
from {{ ref('int_folded_values') }} as folded
{{ unless_stored('folded', 'fold_key') }}
group by folded.fold_key
