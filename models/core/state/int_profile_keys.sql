-- One row per profile or group that has records, with the key of its only content, or else of its fold.
-- `profile_attributes` reads the stored work by these keys, so what they no longer name goes only when they do.

{{ config(
    meta={'is_keyed': true},
    post_hook="{{ forget_unused_work(ref('int_stored_records'), ref('int_contents'), ref('int_folds')) }}"
) }}

select records.kind, records.profile_key, records.content_key, null as fold_key
from {{ ref('int_records_in_force') }} as records
anti join {{ ref('int_fold_steps') }} as steps on records.profile_key = steps.profile_key
where records.kind in ('users', 'groups')

union all

select kind, profile_key, null as content_key, fold_key
from {{ ref('int_fold_steps') }}
where step = 1
