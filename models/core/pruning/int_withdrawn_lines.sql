-- One row per line of a feed with `keep_days` whose file was retracted, or replaced by a version that is imported.

with files as (
    select
        *,
        case
            when is_retracted then decided_at
            when is_replaced then max(landed_at) filter (where status = 'imported') over (partition by place_id)
        end as withdrawn_at
    from {{ ref('int_files') }}
)

select records.record_id, files.withdrawn_at, {{ as_of() }} - feeds.keep_days * interval '1 day' as kept_from
from {{ ref('int_records') }} as records
inner join {{ ref('stg_parts') }} as parts on records.part_id = parts.part_id
inner join files on parts.file_id = files.file_id
inner join {{ ref('stg_feeds') }} as feeds on files.feed = feeds.feed
where files.withdrawn_at is not null and feeds.keep_days is not null
