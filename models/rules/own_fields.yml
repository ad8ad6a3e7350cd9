models:
  - name: own_fields
    description: |
      Which fields each kind of feed owns, with their types, and which of them a line must fill. `value_checks` and
      `kind_checks` hold each line to that.

      {{ doc('own_field_names') }}
    data_tests: [{one_row_per: {arguments: {columns: [kind, field]}}}]
    columns:
      - {name: own_type, description: "A type of `casts`, or `money`, which is an `amount` that may carry a currency sign."}
      - {name: is_of_order_line, description: "Whether it belongs to a line of an order, and not to the order."}
