-- One row per new line of an order or product with a currency sign or code in an amount.
-- It fills an empty `currency`, unless two of the line's fields contradict each other. That rejects the line.

{{ config(materialized='table') }}

with marks as (
    select
        marks.*,
        case when signs.sign is null then marks.code else signs.currency end as currency,
        coalesce(case when marks.is_stated then signs.currency end, signs.currencies, marks.code) as currencies
    from {{ ref('int_currency_marks') }} as marks
    left join {{ ref('currency_signs') }} as signs on marks.sign = signs.sign
    where marks.is_summed is not true
),

-- The surest mark of a line is the one that the fewest currencies share.
surest as (
    select * from marks
    where
        currencies is not null
        and content_key in (
            select amounts.content_key from marks as amounts
            where not amounts.is_stated
        )
    qualify
        row_number() over (partition by content_key order by length(currencies), not is_stated, name, value, sign) = 1
),

compared as (
    select
        surest.content_key, surest.feed, surest.currency, surest.currencies, marks.is_stated,
        case when not contains(marks.currencies, surest.currencies) then marks.name end as field,
        concat(
            {{ excerpt('marks.value') }}, ' contradicts the currency of ', {{ excerpt('surest.value') }}, ' in ',
            {{ excerpt('surest.name') }}, '. A line has one currency. See the rule `currency_signs`.'
        ) as message
    from surest
    inner join marks on surest.content_key = marks.content_key
)

select
    content_key,
    feed,
    case when not bool_or(is_stated) and count(field) = 0 then min(currency) end as filled_currency,
    min(currencies) as possible_currencies,
    min(field) as contradicting_field,
    min_by(message, concat(field, ' ', message)) filter (where field is not null) as contradiction
from compared
group by content_key, feed
