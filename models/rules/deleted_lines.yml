models:
  - name: deleted_lines
    description: |
      Which lines a feed's `deleted_when` takes out of force. `order_versions` decides that for orders.

      - `deleted_when`: The feed's setting that names fields, and the texts in them that mark a record as deleted. Such
        a line takes its user's earlier lines in that feed with it. A later line starts anew.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

anchors:
  - &line {feed: crm, kind: users, user_key: 00000000-0000-0000-0000-00000000000a}

unit_tests:
  - name: deletion_takes_out_its_feeds_earlier_lines_and_no_later_one
    model: deleted_lines
    given:
      - input: ref('refresh_modes')
        rows:
          - {<<: *line, record_id: 1, apply_order: 1}
          - {<<: *line, record_id: 2, apply_order: 2, feed: shop}
          - {<<: *line, record_id: 3, apply_order: 3, is_deleted: true}
          - {<<: *line, record_id: 4, apply_order: 4}
    expect:
      rows: [{record_id: 1}, {record_id: 3}]
