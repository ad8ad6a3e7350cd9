-- One row per fold in use: the attribute values that its records leave.

{{ config(
    materialized='incremental',
    post_hook="delete from {{ this }} where fold_key not in (select fold_key from {{ ref('int_fold_steps') }})"
) }}

select
    fold_key,
    list({ 'field': field, 'value': value, 'value_type': value_type }) as fields
from {{ ref('int_folded_values') }} as folded
{{ unless_stored('folded', 'fold_key') }}
group by fold_key
