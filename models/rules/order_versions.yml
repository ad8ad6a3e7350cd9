models:
  - name: order_versions
    description: |
      Which rows make one version of an order, and which version counts. That is the last, unless it is older by the
      feed's `updated_at`, or `deleted_when` marks it.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]
    columns:
      - {name: version_order, description: "Shared by the rows of a version. Later is higher."}
      - {name: row_order, description: "The place of a row within its version: by `updated_at`, then as delivered."}
      - {name: is_latest, description: "Whether the row is in `orders` and `order_lines`."}

anchors:
  - &row {order_id: A, erased_version_order: 0, is_deleted: false}

unit_tests:
  - name: later_version_replaces_the_feeds_order_and_rows_of_one_file_are_one_version
    model: order_versions
    given:
      - input: ref('int_order_rows')
        rows:
          - {<<: &flat {<<: *row, feed: till, has_nested_lines: false}, record_id: 1, apply_order: 1, batch_id: 1}
          - {<<: *flat, record_id: 2, apply_order: 2, batch_id: 2}
          - {<<: *flat, record_id: 3, apply_order: 3, batch_id: 2}
          - {<<: &nested {<<: *row, feed: web, has_nested_lines: true, batch_id: 3}, record_id: 4, apply_order: 4}
          - {<<: *nested, record_id: 5, apply_order: 5}
          - {<<: *nested, record_id: 6, apply_order: 6, order_id: B, erased_version_order: 7}
    expect:
      rows:
        - {record_id: 1, is_latest: false}
        - {record_id: 2, is_latest: true}
        - {record_id: 3, is_latest: true}
        - {record_id: 4, is_latest: false}
        - {record_id: 5, is_latest: true}
        - {record_id: 6, is_latest: false}

  - name: version_that_is_older_by_updated_at_than_an_earlier_one_does_not_count
    model: order_versions
    given:
      - input: ref('int_order_rows')
        rows:
          - {<<: *flat, record_id: 1, apply_order: 1, batch_id: 1, updated_at: 2026-03-05}
          - {<<: *flat, record_id: 2, apply_order: 2, batch_id: 2, updated_at: 2026-03-05}
          - {<<: *flat, record_id: 3, apply_order: 3, batch_id: 2}
          - {<<: *flat, record_id: 4, apply_order: 4, batch_id: 3, updated_at: 2026-03-01, is_deleted: true}
          - {<<: *flat, record_id: 5, apply_order: 5, batch_id: 4, updated_at: 2026-03-02}
          - {<<: *flat, record_id: 6, apply_order: 6, batch_id: 4}
    expect:
      rows:
        - {record_id: 1, is_latest: false}
        - {record_id: 2, is_latest: true}
        - {record_id: 3, is_latest: true}
        - {record_id: 4, is_latest: false}
        - {record_id: 5, is_latest: false}
        - {record_id: 6, is_latest: false}

  - name: deleted_row_takes_its_whole_version_along_and_a_later_version_starts_anew
    model: order_versions
    given:
      - input: ref('int_order_rows')
        rows:
          - {<<: *flat, record_id: 1, apply_order: 1, batch_id: 1}
          - {<<: *flat, record_id: 2, apply_order: 2, batch_id: 2, is_deleted: true}
          - {<<: *flat, record_id: 3, apply_order: 3, batch_id: 2}
          - {<<: *flat, record_id: 4, apply_order: 4, batch_id: 2, order_id: B, is_deleted: true}
          - {<<: *flat, record_id: 5, apply_order: 5, batch_id: 3, order_id: B}
    expect:
      rows:
        - {record_id: 1, is_latest: false}
        - {record_id: 2, is_latest: false}
        - {record_id: 3, is_latest: false}
        - {record_id: 4, is_latest: false}
        - {record_id: 5, is_latest: true}
