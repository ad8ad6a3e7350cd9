models:
  - name: order_totals
    description: An order's own fields, from the rows of its latest version, and what it is worth.
    data_tests: [{one_row_per: {arguments: {columns: [feed, order_id]}}}]
    columns:
      - {name: record_id, description: "The order's last row."}
      - {name: total, description: "As delivered, else the sum of its lines if that is whole, else null."}
      - {name: may_lack_rows, description: "Whether a row that is or may be the order's was rejected or left out."}
      - {name: net_total, description: "0 if it is cancelled, else the total less the refund."}

anchors:
  - &ana 00000000-0000-0000-0000-00000000000a
  - &bo 00000000-0000-0000-0000-00000000000b
  - &row {feed: shop, order_id: A, version_order: 1, row_order: 1, is_latest: true, may_lack_rows: false}

unit_tests:
  - name: last_row_that_fills_a_field_gives_it_and_the_best_id_gives_the_customer
    model: order_totals
    given:
      - {input: ref('order_lines'), rows: []}
      - input: ref('order_versions')
        rows:
          - {<<: *row, status: open, total: 9, currency: USD, profile_key: *ana, best_id_rank: 1}
          - {<<: *row, row_order: 2, status: paid, currency: EUR, profile_key: *bo, best_id_rank: 2}
          - {<<: *row, row_order: 3}
          - {<<: *row, row_order: 4, status: lost, is_latest: false}
    expect:
      rows: [{status: paid, total: 9, currency: USD, profile_key: *ana}]

  - name: total_that_is_not_delivered_is_the_sum_of_all_lines_or_unknown
    model: order_totals
    given:
      - input: ref('order_lines')
        rows:
          - {feed: shop, order_id: A, line_total: 2}
          - {feed: shop, order_id: A, line_total: 3}
          - {feed: shop, order_id: unpriced, line_total: 3}
          - {feed: shop, order_id: unpriced}
          - {feed: shop, order_id: cut, line_total: 3}
          - {feed: shop, order_id: mixed, line_total: 3}
          - {feed: shop, order_id: told, line_total: 3}
      - input: ref('order_versions')
        rows:
          - *row
          - {<<: *row, order_id: unpriced}
          - {<<: *row, order_id: cut, may_lack_rows: true}
          - {<<: *row, order_id: mixed, currency: EUR}
          - {<<: *row, order_id: mixed, currency: USD, row_order: 2}
          - {<<: *row, order_id: told, total: 9, may_lack_rows: true}
    expect:
      rows:
        - {order_id: A, total: 5}
        - {order_id: unpriced, total: null}
        - {order_id: cut, total: null}
        - {order_id: mixed, total: null}
        - {order_id: told, total: 9}

  - name: net_total_is_the_total_less_one_refund_of_either_sign_or_0_if_cancelled
    model: order_totals
    given:
      - {input: ref('order_lines'), rows: []}
      - input: ref('order_versions')
        rows:
          - {<<: *row, total: 200, refunded_amount: 150}
          - {<<: *row, total: 200, refunded_amount: 150, row_order: 2}
          - {<<: *row, order_id: minus, total: 20, refunded_amount: -5}
          - {<<: *row, order_id: cancelled, cancelled_at: 2026-03-03}
          - {<<: *row, order_id: abroad, total: 20, currency: USD}
          - {<<: *row, order_id: abroad, refunded_amount: 5, currency: EUR, row_order: 2}
    expect:
      rows:
        - {order_id: A, net_total: 50}
        - {order_id: minus, net_total: 15}
        - {order_id: cancelled, net_total: 0}
        - {order_id: abroad, net_total: null}
