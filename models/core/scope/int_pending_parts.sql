-- One row per landed text file that this build reads, and per file that it links to.

with pending_files as (
    select parts.file_id
    from {{ ref('stg_parts') }} as parts
    inner join {{ ref('stg_feeds') }} as feeds on parts.feed = feeds.feed
    where
        parts.part_id not in ({{ finished_parts(ref('int_feed_fingerprints')) }})
        -- Nothing tells beforehand whether a processor's output has changed, so it is shown every record each time.
        or feeds.has_processor
        -- An erasure needs the keys of the linked rows.
        or (feeds.needs_assembly and exists (
            select 1 from {{ source('raw', 'erasures') }} as erasures
            where erasures.cause = 'request' and not erasures.is_compacted
        ))
),

-- Their years of two digits are checked against the delivery's date.
feeds_with_open_century as (
    select feeds.feed
    from {{ ref('stg_feeds') }} as feeds
    left join {{ ref('stg_field_rules') }} as rules on feeds.feed = rules.feed
    where
        feeds.two_digit_years_from is null
        and ({{ has_short_year('feeds.date_format') }} or {{ has_short_year('rules.date_format') }})
    group by feeds.feed
),

linked_parts as (
    select part_id from {{ ref('stg_linked_parts') }}
    where file_id in (select pending_files.file_id from pending_files)
)

select
    parts.*,
    feeds.needs_assembly,
    fingerprints.feed_fingerprint,
    feeds.kind = 'transactions' or open_century.feed is not null as reads_delivery_date,
    -- Whether a text means the same in every delivery.
    feeds.kind <> 'consent' and not feeds.needs_assembly and not reads_delivery_date as shares_records,
    -- Equal lines mean the same in all parts that share this.
    {{ fingerprint(
        'fingerprints.feed_fingerprint', 'parts.format', 'parts.delimiter', 'to_json(parts.header)', 'parts.header_line',
        "case when reads_delivery_date then parts.delivery_date end",
        "case when feeds.kind = 'consent' then parts.landed_at end"
    ) }} as context_key
from {{ ref('stg_parts') }} as parts
inner join {{ ref('stg_feeds') }} as feeds on parts.feed = feeds.feed
inner join {{ ref('int_feed_fingerprints') }} as fingerprints on parts.feed = fingerprints.feed
left join feeds_with_open_century as open_century on parts.feed = open_century.feed
where
    parts.file_id in (select pending_files.file_id from pending_files)
    or parts.part_id in (select linked_parts.part_id from linked_parts)
