-- One row per listed profile, with a key of all that goes into its row of `profiles`.

with ingredients as (
    select {{ row_text('profile_columns') }} as ingredient
    from {{ ref('int_profile_columns') }} as profile_columns -- noqa: AL05
    union
    select concat_ws(' ', id_rank, id_type) as ingredient from {{ ref('stg_feed_ids') }}
    union
    select {{ work_key('profiles') }} as ingredient
),

layout as (
    select {{ set_fingerprint('ingredient') }} as layout_key from ingredients
)

select
    ids.profile_key,
    {{ combined_key([
        'ids.ids_key', 'profiles.content_key', 'profiles.fold_key', '(select layout.layout_key from layout)'
    ]) }} as row_key
from {{ ref('int_profile_ids') }} as ids
semi join {{ ref('int_records_in_force') }} as records on ids.profile_key = records.profile_key
left join {{ ref('int_profile_keys') }} as profiles
    on ids.profile_key = profiles.profile_key and profiles.kind = 'users'
