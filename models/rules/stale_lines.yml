models:
  - name: stale_lines
    description: |
      Which lines do not count, because their feed's `updated_at` shows that they are out of date. `order_versions`
      decides that for orders.

      - `updated_at`: The feed's setting that names the field which tells when a record last changed. A line that is
        older by it than an earlier one of its user does not count, so an old export changes nothing. `value_checks`
        rejects a line in which it is no time.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

anchors:
  - &line {feed: crm, kind: users, is_accepted: true, updated_at: 2026-02-01}

unit_tests:
  - name: line_that_is_older_than_an_earlier_one_of_its_feed_is_stale
    model: stale_lines
    given:
      - input: ref('int_imported_records')
        rows:
          - {<<: *line, record_id: 1, apply_order: 1, updated_at: 2026-01-01}
          - {<<: *line, record_id: 2, apply_order: 2}
          - {<<: *line, record_id: 3, apply_order: 3}
          - {<<: *line, record_id: 4, apply_order: 4, updated_at: 2026-01-15}
          - {<<: *line, record_id: 5, apply_order: 5, updated_at: 2026-01-15, feed: shop}
          - {<<: *line, record_id: 6, apply_order: 6, updated_at: null}
    expect:
      rows: [{record_id: 4}]
