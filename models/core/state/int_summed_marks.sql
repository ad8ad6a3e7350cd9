-- One row per field of a fold that no build has done yet, and currency sign or code in the values that it adds up.

{{ config(materialized='view') }}

with marks as (
    select steps.fold_key, steps.step, explode(contents.sum_marks) as mark
    from {{ ref('int_fold_steps') }} as steps
    inner join {{ ref('int_contents') }} as contents on steps.content_key = contents.content_key
)

select distinct marks.fold_key, marks.mark.field, marks.mark.sign, marks.mark.code
from marks
semi join {{ ref('merge_strategies') }} as counted
    on marks.fold_key = counted.fold_key and marks.step = counted.step and marks.mark.field = counted.field
where {{ may_have_rows(ref('int_contents'), 'sum_marks is not null') }}
