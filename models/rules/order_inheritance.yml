models:
  - name: order_inheritance
    description: From which other row of its file a row of an order takes what it leaves empty.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]
    columns:
      - {name: order_id_from, description: "The `record_id` of the row that gives the order id. Null inherits nothing."}
      - {name: ids_from, description: "Likewise for all of the customer's ids."}
      - {name: ordered_at_from, description: "Likewise for the time."}
      - {name: currency_from, description: "Likewise for the currency."}

anchors:
  - &row {part_id: 1, is_readable: true, has_continuation_rows: false}

unit_tests:
  - name: row_takes_what_it_leaves_empty_from_the_nearest_earlier_row_of_its_order_and_file
    model: order_inheritance
    given:
      - input: ref('int_order_cells')
        rows:
          - {<<: *row, record_id: 1, order_id: A, has_ids: true, has_ordered_at: true}
          - {<<: *row, record_id: 2, order_id: A, has_ids: true, has_currency: true}
          - {<<: *row, record_id: 3, order_id: B, has_ordered_at: true}
          - {<<: *row, record_id: 4, order_id: A, has_ids: true, is_readable: false}
          - {<<: *row, record_id: 5, order_id: A}
          - {<<: *row, record_id: 6}
          - {<<: *row, record_id: 7, order_id: A, part_id: 2}
    expect:
      rows:
        - {record_id: 1, ids_from: null, ordered_at_from: null, currency_from: 2}
        - {record_id: 2, ids_from: null, ordered_at_from: 1, currency_from: null}
        - {record_id: 3, ids_from: null, ordered_at_from: null, currency_from: null}
        - {record_id: 5, ids_from: 2, ordered_at_from: 1, currency_from: 2}
        - {record_id: 7, ids_from: null, ordered_at_from: null, currency_from: null}

  - name: continuation_row_goes_on_with_the_order_above_it_but_not_past_a_malformed_row
    model: order_inheritance
    given:
      - input: ref('int_order_cells')
        rows:
          - {<<: &continued {<<: *row, has_continuation_rows: true}, record_id: 1}
          - {<<: *continued, record_id: 2, order_id: A, has_ids: true}
          - {<<: *continued, record_id: 3}
          - {<<: *continued, record_id: 4}
          - {<<: *continued, record_id: 5, is_readable: false}
          - {<<: *continued, record_id: 6}
    expect:
      rows:
        - {record_id: 2, order_id_from: null, ids_from: null}
        - {record_id: 3, order_id_from: 2, ids_from: 2}
        - {record_id: 4, order_id_from: 2, ids_from: 2}
