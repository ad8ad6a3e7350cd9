-- One row per profile that the dry run adds, changes or removes.

with hashed as (
    select *, {{ summable_hash('origin', lower('attribute'), 'value') }} as value_hash from {{ ref('dry_run_values') }}
),

sides as (
    select
        profile_id,
        sum(value_hash) filter (where side = 'before') as before_hash,
        sum(value_hash) filter (where side = 'after') as after_hash,
        bool_or(side = 'before' and attribute = 'profile_id') as was_listed,
        bool_or(side = 'after' and attribute = 'profile_id') as is_listed
    from hashed
    group by profile_id
)

select
    profile_id,
    case when not was_listed then 'added' when not is_listed then 'removed' else 'changed' end as change
from sides
where (was_listed or is_listed) and before_hash is distinct from after_hash
