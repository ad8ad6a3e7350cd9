-- One row per record of a profile or group whose attributes must be worked out: it has several records, or a sum.
-- Profiles with the same contents in the same order share a fold_key, and the work is done once per key.

with records as {{ materialized(false) }} (
    select * from {{ ref('int_records_in_force') }}
    where kind in ('users', 'groups')
),

profiles_to_fold as (
    select profile_key
    from records
    group by profile_key
    having count(*) > 1 or bool_or(needs_folding)
),

steps as (
    select
        records.profile_key,
        records.record_id,
        records.kind,
        records.feed,
        records.content_key,
        records.needs_folding,
        row_number() over (partition by records.profile_key order by feeds.priority, records.apply_order) as step
    from records
    inner join {{ ref('stg_feeds') }} as feeds on records.feed = feeds.feed
    semi join profiles_to_fold on records.profile_key = profiles_to_fold.profile_key
),

keyed_steps as (
    select profile_key, concat({{ work_key('folds') }}, ' ', step, ' ', content_key) as step_key
    from steps
),

fold_keys as (
    select profile_key, {{ set_fingerprint('step_key') }} as fold_key
    from keyed_steps
    group by profile_key
)

select steps.*, fold_keys.fold_key
from steps
inner join fold_keys on steps.profile_key = fold_keys.profile_key
