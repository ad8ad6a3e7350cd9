models:
  - name: int_record_values
    description: >
      One row per value of a content in force of a kind with `properties`, with the order line that it is in.
    data_tests: [{one_row_per: {arguments: {columns: [content_key, line_place, value_position]}}}]

  - name: int_properties
    description: >
      One row per content in force, nested order line of one, or order of several rows, with its other fields as JSON.
    data_tests: [{one_row_per: {arguments: {columns: [content_key, line_place, version_order]}}}]

  - name: int_line_warnings
    description: One row per file and warning about some of its lines.
    data_tests: [{one_row_per: {arguments: {columns: [file_id, warning]}}}]

  - name: int_order_warnings
    description: One row per file and warning about some of its orders.
    data_tests: [{one_row_per: {arguments: {columns: [file_id, warning]}}}]

  - name: int_order_gaps
    description: One row per sign that an order has lost a row.
    data_tests: [{one_row_per: {arguments: {columns: [cause, record_id, batch_id, order_id]}}}]

  - name: int_own_values
    description: >
      One row per line in force of a transaction, event, order or product, with its own fields as columns.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_order_rows
    description: One row per line in force of an `orders` feed, with its order's fields.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]
