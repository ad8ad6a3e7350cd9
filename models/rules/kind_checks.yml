models:
  - name: kind_checks
    description: |
      When a line is rejected for one of its kind's own fields, although each value is of its type.

      - `invalid_value`: The line is rejected, because an own field has several values, or because `line_currencies`
        finds two currencies in it.
      - `wrong_txn_date`: The line is rejected, because its `txn_date` is not the delivery's date. For a backfill, raise
        the feed's `max_txn_age_days`.

      {{ doc('own_field_names') }}
    data_tests: [{one_row_per: {arguments: {columns: [content_key, reason, field, message]}}}]
    columns:
      - {name: reason, description: "{{ doc('reject_reason') }}"}
      - {name: field, description: "{{ doc('faulty_field') }}"}
      - {name: message, description: "{{ doc('reject_message') }}"}

anchors:
  - &one 00000000-0000-0000-0000-000000000001
  - &two 00000000-0000-0000-0000-000000000002
  - &three 00000000-0000-0000-0000-000000000003
  - &three_lines
    input: ref('int_new_contents')
    rows:
      - {content_key: *one, feed: shop, part_id: 1}
      - {content_key: *two, feed: shop, part_id: 1}
      - {content_key: *three, feed: shop, part_id: 1}
  - &part {input: ref('int_pending_parts'), rows: [{part_id: 1, delivery_date: 2026-03-05}]}
  - &feed {input: ref('stg_value_settings'), rows: [{feed: shop, kind: transactions, max_txn_age_days: 2}]}
  - &no_currencies {input: ref('line_currencies'), rows: []}

unit_tests:
  - name: txn_date_is_the_deliverys_date_or_within_the_backfill_days
    model: kind_checks
    given:
      - *three_lines
      - *part
      - *feed
      - *no_currencies
      - {input: ref('int_field_settings'), rows: [{feed: shop, field: txn_date, own_type: date}]}
      - input: ref('casts')
        rows:
          - {content_key: *one, feed: shop, field: txn_date, value: "2026-03-03"}
          - {content_key: *two, feed: shop, field: txn_date, value: "2026-03-02"}
          - {content_key: *three, feed: shop, field: txn_date, value: "2026-03-06"}
    expect:
      rows: [{content_key: *two, reason: wrong_txn_date}, {content_key: *three, reason: wrong_txn_date}]

  - name: own_field_takes_one_value
    model: kind_checks
    given:
      - *three_lines
      - *part
      - *feed
      - *no_currencies
      - {input: ref('int_field_settings'), rows: [{feed: shop, field: device_id, own_type: string}]}
      - input: ref('casts')
        rows:
          - {content_key: *one, feed: shop, field: device_id, value: k1}
          - {content_key: *one, feed: shop, field: device_id, value: k2}
          - {content_key: *three, feed: shop, field: device_id, value: k1}
    expect:
      rows:
        - {content_key: *one, reason: invalid_value}
