-- One row per profile or group that has attributes: straight from its only record, or from its fold.

{{ config(materialized='view') }}

select profiles.kind, profiles.profile_key, contents.fields
from {{ ref('int_profile_keys') }} as profiles
inner join {{ ref('int_contents') }} as contents on profiles.content_key = contents.content_key
where profiles.content_key is not null

union all

select
    profiles.kind,
    profiles.profile_key,
    {{ each('entry in folds.fields', struct_of(
        field='entry.field', value='entry.value', value_type='entry.value_type', name='null', places='null'
    )) }} as fields
from {{ ref('int_profile_keys') }} as profiles
inner join {{ ref('int_folds') }} as folds on profiles.fold_key = folds.fold_key
