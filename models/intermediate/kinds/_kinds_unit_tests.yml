anchors:
  - &one 00000000-0000-0000-0000-000000000001
  - &two 00000000-0000-0000-0000-000000000002

unit_tests:
  - name: later_version_replaces_the_feeds_order_and_rows_of_one_file_are_one_version
    model: int_order_rows
    given:
      - {input: "source('raw', 'erased_names')", rows: []}
      - {input: ref('int_imported_parts'), rows: []}
      - input: ref('int_contents')
        rows:
          - {content_key: *one, fields: "[{field: order_id, value: A}]"}
          - {content_key: *two, fields: "[{field: order_id, value: A}, {field: lines, value: NULL}]"}
      - input: ref('int_records_in_force')
        rows:
          - {<<: &flat {kind: orders, feed: till, content_key: *one}, record_id: 1, apply_order: 1, part_id: 1}
          - {<<: *flat, record_id: 2, apply_order: 2, part_id: 2}
          - {<<: *flat, record_id: 3, apply_order: 3, part_id: 2}
          - {<<: &nested {kind: orders, feed: web, content_key: *two, part_id: 3}, record_id: 4, apply_order: 4}
          - {<<: *nested, record_id: 5, apply_order: 5}
    expect:
      rows:
        - {record_id: 1, is_latest: false}
        - {record_id: 2, is_latest: true}
        - {record_id: 3, is_latest: true}
        - {record_id: 4, is_latest: false}
        - {record_id: 5, is_latest: true}
