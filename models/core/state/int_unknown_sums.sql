-- One row per profile or group and field whose sum is left empty, with the feed of the first line that went into it.

{{ config(materialized='view') }}

with entries as (
    select fold_key, first_steps, {{ unnest_numbered('fields', 'entry', 'place') }}
    from {{ ref('int_folds') }}
    where {{ may_have_rows(ref('int_contents'), 'sum_marks is not null') }}
)

select steps.profile_key, entries.entry.field, steps.feed
from entries
inner join {{ ref('int_fold_steps') }} as steps
    on entries.fold_key = steps.fold_key and try_element_at(entries.first_steps, entries.place) = steps.step
where entries.entry.value is null
