models:
  - name: split_orders
    description: |
      When two files of a delivery may have parts of one order, and not two versions of it. `clashing_deliveries` then
      holds it as `order_split`, until the feed's setting of this name says which.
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
