-- One row per profile or group that has attributes: straight from its only record, or from its fold.

{{ config(materialized='view') }}

select records.kind, records.profile_key, contents.fields
from {{ ref('int_records_in_force') }} as records
anti join {{ ref('int_fold_steps') }} as steps on records.profile_key = steps.profile_key
inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
where records.kind in ('users', 'groups')

union all

select
    steps.kind,
    steps.profile_key,
    {{ each('entry in folds.fields', struct_of(
        field='entry.field', value='entry.value', value_type='entry.value_type', name='null', places='null'
    )) }} as fields
from {{ ref('int_fold_steps') }} as steps
inner join {{ ref('int_folds') }} as folds on steps.fold_key = folds.fold_key
where steps.step = 1
