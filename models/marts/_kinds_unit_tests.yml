anchors:
  - &ana 00000000-0000-0000-0000-00000000000a
  - &bo 00000000-0000-0000-0000-00000000000b
  - &one 00000000-0000-0000-0000-000000000001
  - &two 00000000-0000-0000-0000-000000000002
  - &no_properties {input: ref('int_properties'), rows: []}
  - &row {feed: shop, order_id: A, part_id: 1, is_latest: true}

unit_tests:
  - name: line_total_defaults_to_quantity_times_unit_price
    model: order_lines
    given:
      - *no_properties
      - {input: ref('order_versions'), rows: [{<<: *row, content_key: *one}, {<<: *row, content_key: *one, is_latest: false}]}
      - input: ref('int_record_values')
        rows:
          - {<<: &line {content_key: *one, is_of_order_line: true}, line_place: 2, name: quantity, value: "3"}
          - {<<: *line, line_place: 2, name: unit_price, value: "0.1"}
          - {<<: *line, line_place: 7, name: quantity, value: "3"}
          - {<<: *line, line_place: 7, name: line_total, value: "5"}
    expect:
      rows: [{line_position: 1, line_total: 0.3}, {line_position: 2, line_total: 5}]

  - name: event_replaces_an_earlier_one_only_if_it_has_an_id
    model: events
    given:
      - *no_properties
      - {input: ref('stg_feeds'), rows: [{feed: app, event_type: imported}]}
      - input: ref('int_own_values')
        rows:
          - {<<: &event {feed: app, kind: events, profile_id: ana}, event_id: e1, apply_order: 1}
          - {<<: *event, event_id: e1, apply_order: 2, line_number: 2}
          - {<<: *event, event_id: e1, apply_order: 3, line_number: 3, profile_id: bo}
          - {<<: *event, apply_order: 4, line_number: 4}
          - {<<: *event, apply_order: 5, line_number: 5}
    expect:
      rows: [{line_number: 2}, {line_number: 3}, {line_number: 4}, {line_number: 5}]

  - name: products_last_line_of_the_highest_priority_wins_as_a_whole
    model: products
    given:
      - *no_properties
      - {input: ref('stg_feeds'), rows: [{feed: pim, priority: 1}, {feed: till, priority: 0}]}
      - input: ref('int_own_values')
        rows:
          - {<<: &product {kind: products, profile_key: *ana, feed: pim}, name: Old, category: tea, apply_order: 1}
          - {<<: *product, name: New, apply_order: 2}
          - {<<: *product, name: Lesser, apply_order: 3, feed: till}
    expect:
      rows: [{name: New, category: null}]

  - name: delivery_replaces_only_the_segments_that_it_names
    model: segment_members
    given:
      - {input: "source('raw', 'erased_names')", rows: []}
      - {input: ref('stg_feeds'), rows: [{feed: lists}]}
      - input: ref('int_imported_parts')
        rows:
          - {part_id: 1, feed: lists, kind: segments, delivery_position: 1}
          - {part_id: 2, feed: lists, kind: segments, delivery_position: 2}
      - input: ref('int_contents')
        rows:
          - {content_key: *one, fields: "[{field: segment, value: jazz}, {field: segment, value: rock}]"}
          - {content_key: *two, fields: "[{field: segment, value: jazz}]"}
      - input: ref('int_imported_records')
        rows:
          - {record_id: 1, part_id: 1, content_key: *one, is_accepted: true}
          - {record_id: 2, part_id: 2, content_key: *two, is_accepted: true}
      - input: ref('int_records_in_force')
        rows: [{record_id: 1, profile_key: *ana}, {record_id: 2, profile_key: *bo}]
    expect:
      rows: [{segment: rock, profile_id: *ana}, {segment: jazz, profile_id: *bo}]
