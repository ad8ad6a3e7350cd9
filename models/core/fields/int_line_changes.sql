-- One row per new line that its feed's `deleted_when` marks as deleted, or that fills its `updated_at`.

with marks as (
    select feed, explode(deletion_marks) as mark from {{ ref('stg_feeds') }}
),

findings as (
    select casts.content_key, true as is_deleted, cast(null as timestamp) as updated_at
    from {{ ref('casts') }} as casts
    inner join marks on casts.feed = marks.feed and casts.field = {{ lower('marks.mark.field') }}
    where
        {{ lower('coalesce(casts.value, casts.invalid_text)') }} = {{ lower('marks.mark.text') }}
        -- 1.0 is 1, and a cast to bool has made `true` of it.
        or try_cast(casts.value as decimal(38, 6)) = try_cast(marks.mark.text as decimal(38, 6))
        or (casts.cast_to = 'bool' and casts.value = 'true' and lower(marks.mark.text) in ('1', 'yes', 'y', 't'))

    union all

    select casts.content_key, false as is_deleted, try_cast(casts.value as timestamp) as updated_at
    from {{ ref('casts') }} as casts
    inner join {{ ref('stg_feeds') }} as feeds on casts.feed = feeds.feed and casts.field = feeds.updated_at_field
    where casts.value is not null
)

select content_key, bool_or(is_deleted) as is_deleted, max(updated_at) as updated_at
from findings
where {{ may_have_rows(ref('stg_feeds'), 'cardinality(deletion_marks) > 0 or updated_at_field is not null') }}
group by content_key
