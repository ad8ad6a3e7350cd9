-- One row per landed text file that has not been read under its feed's present fingerprint.

select
    parts.*,
    fingerprints.feed_fingerprint,
    -- Equal lines mean the same in all parts that share this.
    {{ fingerprint(
        'fingerprints.feed_fingerprint', 'parts.format', 'parts.delimiter', 'to_json(parts.header)', 'parts.header_line',
        "case when feeds.kind = 'transactions' then parts.delivery_date end"
    ) }} as context_key
from {{ ref('stg_parts') }} as parts
inner join {{ ref('stg_feeds') }} as feeds on parts.feed = feeds.feed
inner join {{ ref('int_feed_fingerprints') }} as fingerprints on parts.feed = fingerprints.feed
where parts.part_id not in ({{ stored_keys('int_part_summaries', 'part_id', 'bigint') }})
