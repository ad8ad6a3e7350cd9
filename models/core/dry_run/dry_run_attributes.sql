-- One row per attribute or id type that differs: how many profiles gain it, hold another value and lose it.

with all_values as not materialized (
    select *, lower(attribute) as field
    from {{ ref('dry_run_values') }}
    where attribute <> 'profile_id'
),

sides as (
    select
        all_values.profile_id,
        all_values.field,
        sum(hash(all_values.origin, all_values.value)) filter (where all_values.side = 'before') as before_hash,
        sum(hash(all_values.origin, all_values.value)) filter (where all_values.side = 'after') as after_hash
    from all_values
    semi join {{ ref('dry_run_profiles') }} as profiles on all_values.profile_id = profiles.profile_id
    group by all_values.profile_id, all_values.field
),

counts as (
    select
        field,
        count(*) filter (where before_hash is null) as added,
        count(*) filter (where before_hash <> after_hash) as changed,
        count(*) filter (where after_hash is null) as removed,
        -- The example is a changed value if there is one, else a removed one.
        coalesce(
            min(profile_id) filter (where before_hash <> after_hash),
            min(profile_id) filter (where after_hash is null),
            min(profile_id)
        ) as profile_id
    from sides
    where before_hash is distinct from after_hash
    group by field
),

-- Each side of an example, as one text. A cell of `profiles` has it so already.
examples as (
    select
        counts.field,
        all_values.side,
        min(all_values.attribute) as attribute,
        coalesce(
            min(all_values.value) filter (where all_values.origin = 'cell'),
            string_agg(all_values.value, ', ' order by all_values.value)
        ) as value
    from counts
    inner join all_values on counts.profile_id = all_values.profile_id and counts.field = all_values.field
    group by counts.field, all_values.side
),

example_ids as (
    select profile_id, min_by(value, (attribute, value)) as id_value
    from all_values
    where origin = 'id' and profile_id in (select counts.profile_id from counts)
    group by profile_id
)

select
    coalesce(later.attribute, earlier.attribute) as attribute,
    counts.added,
    counts.changed,
    counts.removed,
    example_ids.id_value as example_id,
    earlier.value as example_before,
    later.value as example_after
from counts
left join examples as earlier on counts.field = earlier.field and earlier.side = 'before'
left join examples as later on counts.field = later.field and later.side = 'after'
left join example_ids on counts.profile_id = example_ids.profile_id
