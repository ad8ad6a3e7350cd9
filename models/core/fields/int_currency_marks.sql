-- One row per currency sign or code in a new amount of an order, a product or a sum, and per `currency` that is filled.

{{ config(materialized='view') }}

{#- A list of constants is tried before any line is taken apart. A subquery would be tried after. #}
{%- set feeds = ref('int_feed_plans') %}
{%- set query = 'select feed from ' ~ feeds ~ " where kind in ('orders', 'products') or has_sum order by feed" %}

with own_values as (
    select content_key, feed, name, value, rule_number, is_summed, cast_to = 'currency' as is_stated
    from {{ ref('field_types') }}
    where
        feed in ({% for row in rows_of(feeds, query) %}{{ literal(row.feed) }}, {% endfor %}'')
        and (cast_to = 'currency' or (may_have_currency and {{ regex_finds('value', '[^-\\d., ]') }}))
        and value is not null
),

marks as (
    select
        *,
        {% call unnest() %}
            case
                when is_stated then {{ list_of(lower('value')) }}
                else {{ string_split(currency_signs_in(amount_frame('value')), "' '") }}
            end
        {% endcall %} as sign
    from own_values
)

select
    *,
    case when is_stated or {{ is_shaped('sign', literal(currency_code_pattern())) }} then upper(sign) end as code
from marks
where sign <> ''
