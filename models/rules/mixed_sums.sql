-- One row per profile and field whose `sum` would add up different currencies. It is left empty.
-- fold_key stands for the profile. A number without a sign or code is taken to be in the currency of the others.

with marks as (
    select marks.fold_key, marks.field, coalesce(signs.currencies, marks.code) as currencies
    from {{ ref('int_summed_marks') }} as marks
    left join {{ ref('currency_signs') }} as signs on marks.sign = signs.sign
)

-- Two agree if the likeliest currency of one, which comes first, is among the other's: $ may be CAD.
select distinct one.fold_key, one.field
from marks as one
inner join marks as other on one.fold_key = other.fold_key and one.field = other.field
where
    not contains(one.currencies, left(other.currencies, 3))
    and not contains(other.currencies, left(one.currencies, 3))
