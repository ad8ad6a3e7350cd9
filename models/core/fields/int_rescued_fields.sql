-- One row per rejected new line of which something still counts, with that as fields: the id and time of its order,
-- whose total it leaves in doubt, or the answers of a consent line that are not a yes, each as a no. Only one that was
-- written as a no is a `bool`.

{{ config(materialized='view') }}

with rejected as (
    select
        content_key,
        bool_or(reason in ('invalid_value', 'missing_field')) as may_deny,
        bool_or({{ lower('field') }} = 'changed_at') is true as has_invalid_time
    from {{ ref('int_line_problems') }}
    group by content_key
    having not bool_or(reason = 'filtered')
),

rescued as (
    select
        casts.content_key,
        casts.field,
        min(casts.name) as name,
        min(case when feeds.kind = 'orders' or casts.field = 'changed_at' then casts.value else 'false' end) as value,
        case when bool_or(casts.value = 'false') then 'bool' else 'string' end as value_type
    from {{ ref('casts') }} as casts
    inner join rejected on casts.content_key = rejected.content_key
    inner join {{ ref('stg_feeds') }} as feeds on casts.feed = feeds.feed
    where
        case
            when feeds.kind = 'orders' then casts.field in ('order_id', 'ordered_at') and casts.value is not null
            when feeds.kind <> 'consent' or casts.is_id or not casts.is_kept or not rejected.may_deny then false
            when casts.field = 'changed_at' then casts.value is not null and not rejected.has_invalid_time
            else casts.value = 'false' or casts.invalid_text is not null
        end
    group by casts.content_key, casts.field
)

select content_key, {{ ordered_list(field_entry('name', 'value', 'value_type'), 'field') }} as fields
from rescued
where {{ may_have_rows(ref('stg_feeds'), "kind in ('orders', 'consent')") }}
group by content_key
