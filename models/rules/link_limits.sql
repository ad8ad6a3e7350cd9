-- One row per main file that fails because its links would give far more rows than were delivered.
-- That is a key which many rows share on both sides. The rows are counted before any is joined.

select
    file_id,
    'too_many_links' as reason,
    concat(
        'Its links would give ', linked_rows, ' rows, from the ', delivered_rows,
        ' that it and its linked files have. Most come from the link ', largest_link,
        ', where many rows on both sides share a key. Mend its `keys`, or have the files sent again.'
    ) as message
from {{ ref('int_link_counts') }}
where linked_rows > 100 * delivered_rows and linked_rows > 1000000
