models:
  - name: clashing_deliveries
    description: |
      When a delivery is held because it repeats an imported one, or gives its order ids to other orders.

      - `duplicate_content`: A delivery is held, because a file repeats the lines of an imported one, and they would
        count twice.
      - `order_id_reused`: A delivery is held, because it gives a known order id another customer and another time, as a
        second store's numbers would.
      - `order_split`: A delivery is held, because `split_orders` finds what may be parts of one order in two of its
        files.
    data_tests: [{one_row_per: {arguments: {columns: [delivery_id]}}}]

anchors:
  - &counted {counts_lines: true, status: held}
  - &nothing_split {input: ref('split_orders'), rows: []}

unit_tests:
  - name: repeated_lines_are_held_only_where_they_would_count_twice
    model: clashing_deliveries
    given:
      - *nothing_split
      - {input: ref('int_reused_order_ids'), rows: []}
      - input: ref('delivery_holds')
        rows:
          - {<<: *counted, delivery_id: 1}
          - {<<: *counted, delivery_id: 2, counts_lines: false}
          - {<<: *counted, delivery_id: 3, reason: too_many_rejects}
          - {<<: *counted, delivery_id: 4, reason: file_changed}
          - {<<: *counted, delivery_id: 5}
          - {<<: *counted, delivery_id: 6}
          - {<<: *counted, delivery_id: 7}
      - input: ref('int_file_texts')
        rows:
          - &copy {feed: sums, is_approved: false, delivery_id: 1, text: a, copy_number: 1}
          - {<<: *copy, delivery_id: 2, copy_number: 2}
          - {<<: *copy, delivery_id: 4, copy_number: 3}
          - {<<: *copy, delivery_id: 7, copy_number: 4, is_approved: true}
          - {<<: *copy, delivery_id: 3, text: b}
          - {<<: *copy, delivery_id: 5, text: b, copy_number: 2}
          - {<<: *copy, delivery_id: 6, text: c}
          - {<<: *copy, delivery_id: 6, text: c, copy_number: 2}
    expect:
      rows: [{delivery_id: 4, reason: duplicate_content}, {delivery_id: 6, reason: duplicate_content}]

  - name: order_id_is_reused_only_beside_a_delivery_that_is_imported
    model: clashing_deliveries
    given:
      - *nothing_split
      - {input: ref('int_file_texts'), rows: []}
      - {input: ref('delivery_holds'), rows: [{delivery_id: 1}, {delivery_id: 2}, {delivery_id: 3}, {delivery_id: 4}]}
      - input: ref('int_reused_order_ids')
        rows:
          - {delivery_id: 2, earlier_delivery_id: 1}
          - {delivery_id: 3, earlier_delivery_id: 2}
          - {delivery_id: 4, earlier_delivery_id: 3}
    expect:
      rows: [{delivery_id: 2, reason: order_id_reused}, {delivery_id: 4, reason: order_id_reused}]
