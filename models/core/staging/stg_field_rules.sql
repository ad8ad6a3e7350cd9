-- One row per distinct rule of a declared feed. Fields are compared in lower case; target_name keeps the spelling.

{{ config(materialized='table') }}

with rules as (
    select distinct
        feed, split_on, mapping, date_format,
        lower(action) as action,
        {{ lower(field_name('source_field')) }} as source_field,
        {{ field_name('coalesce(target_field, source_field)') }} as target_name,
        value as constant,
        lower(cast_to) as cast_to,
        lower(strategy) as strategy
    from {{ ref('field_rules') }}
)

select
    rules.feed,
    row_number() over (
        partition by rules.feed
        order by
            rules.split_on nulls last, rules.action, rules.source_field nulls last, rules.target_name nulls last,
            rules.constant nulls last, rules.mapping nulls last, rules.cast_to nulls last,
            rules.date_format nulls last, rules.strategy nulls last
    ) as rule_number,
    rules.action,
    rules.source_field,
    rules.target_name,
    rules.constant,
    rules.split_on,
    rules.mapping,
    rules.date_format,
    case when rules.action <> 'delete' then {{ lower('rules.target_name') }} end as target_field,
    -- A date format implies a timestamp, unless the rule asks for a date.
    case
        when rules.date_format is not null and coalesce(rules.cast_to, '') <> 'date' then 'timestamp'
        else rules.cast_to
    end as cast_to,
    case when feeds.strategy is not null then rules.strategy end as strategy
from rules
inner join {{ ref('stg_feeds') }} as feeds on rules.feed = feeds.feed
