-- One row per attribute or id type that differs: how many profiles gain it, hold another value and lose it,
-- with up to three examples of each.

with all_values as {{ materialized(false) }} (
    select *, {{ lower('attribute') }} as field, {{ summable_hash('origin', 'value') }} as value_hash
    from {{ ref('dry_run_values') }}
    where attribute <> 'profile_id'
),

sides as (
    select
        all_values.profile_id,
        all_values.field,
        sum(all_values.value_hash) filter (where all_values.side = 'before') as before_hash,
        sum(all_values.value_hash) filter (where all_values.side = 'after') as after_hash
    from all_values
    semi join {{ ref('dry_run_profiles') }} as profiles on all_values.profile_id = profiles.profile_id
    group by all_values.profile_id, all_values.field
),

changes as (
    select
        profile_id,
        field,
        case when before_hash is null then 'added' when after_hash is null then 'removed' else 'changed' end as change
    from sides
    where before_hash is distinct from after_hash
),

counts as (
    select field, change, count(*) as profile_count, min_by(profile_id, profile_id, 3) as example_ids
    from changes
    group by field, change
),

chosen as (
    select field, change, explode(example_ids) as profile_id from counts
),

-- Each side of an example, as one text. A cell of `profiles` has it so already.
texts as (
    select
        chosen.field,
        chosen.profile_id,
        all_values.side,
        min(all_values.attribute) as attribute,
        coalesce(
            min(all_values.value) filter (where all_values.origin = 'cell'),
            {{ string_agg('all_values.value', "', '", 'all_values.value') }}
        ) as value
    from chosen
    inner join all_values on chosen.profile_id = all_values.profile_id and chosen.field = all_values.field
    group by chosen.field, chosen.profile_id, all_values.side
),

subjects as (
    select profile_id, min_by(value, (attribute, value)) as id_value
    from all_values
    where origin = 'id' and profile_id in (select chosen.profile_id from chosen)
    group by profile_id
),

examples as (
    select
        chosen.field,
        coalesce(min(later.attribute), min(earlier.attribute)) as attribute,
        {{ ordered_list(
            struct_of(change='chosen.change', subject='id_value', before='earlier.value', after='later.value'),
            "(chosen.change = 'added', chosen.change, subjects.id_value, chosen.profile_id)"
        ) }} as examples
    from chosen
    left join texts as earlier
        on chosen.field = earlier.field and chosen.profile_id = earlier.profile_id and earlier.side = 'before'
    left join texts as later
        on chosen.field = later.field and chosen.profile_id = later.profile_id and later.side = 'after'
    left join subjects on chosen.profile_id = subjects.profile_id
    group by chosen.field
)

select
    examples.attribute,
    {% for change in ['added', 'changed', 'removed'] -%}
        coalesce(max(counts.profile_count) filter (where counts.change = '{{ change }}'), 0) as {{ change }},
    {% endfor -%}
    examples.examples
from counts
inner join examples on counts.field = examples.field
group by examples.field, examples.attribute, examples.examples
