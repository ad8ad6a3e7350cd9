models:
  - name: split_orders
    description: When a delivery is held because two of its files may have parts of one order.
    data_tests: [{one_row_per: {arguments: {columns: [delivery_id]}}}]

anchors:
  - &tea {order_id: A, is_approved: false, status: paid, part_id: 1, product_id: tea}
  - &pot {<<: *tea, part_id: 2, product_id: pot}

unit_tests:
  - name: order_that_goes_on_in_another_file_is_held_unless_that_is_plainly_a_version
    model: split_orders
    given:
      - input: ref('int_landed_order_rows')
        rows:
          - {<<: *tea, delivery_id: 1}
          - {<<: *pot, delivery_id: 1}
          - {<<: *tea, delivery_id: 2}
          - {<<: *pot, delivery_id: 2}
          - {<<: *pot, delivery_id: 2, product_id: tea}
          - {<<: *tea, delivery_id: 3}
          - {<<: *pot, delivery_id: 3, status: exchanged}
          - {<<: *tea, delivery_id: 4, split_orders: join}
          - {<<: *pot, delivery_id: 4, split_orders: join}
          - {<<: *tea, delivery_id: 5, is_approved: true}
          - {<<: *pot, delivery_id: 5, is_approved: true}
          - {<<: *tea, delivery_id: 6}
          - {<<: *pot, delivery_id: 7}
    expect:
      rows: [{delivery_id: 1}]
