models:
  - name: delivery_holds
    description: When a delivery is held, and what the message says.
    data_tests: [{one_row_per: {arguments: {columns: [delivery_id]}}}]
    columns:
      - {name: reason, description: "Its code in `import_files`. Null imports the delivery."}
      - {name: status, description: "`held` needs attention, and `waiting` does not."}
      - {name: message, description: "Why, for `firstparty status`."}

anchors:
  - &good
    {feed: plain, kind: users, mode: incremental, has_sum: false, file_order: name, max_rejected_share: 0.1,
     lines_read: 100, lines_rejected: 0, lines_erased: 0, is_approved: false}

unit_tests:
  - name: delivery_is_held_when_over_its_share_and_at_least_ten_or_all_lines_are_rejected
    model: delivery_holds
    given:
      - input: ref('int_deliveries')
        rows:
          - {<<: *good, delivery_id: 1, lines_rejected: 10}
          - {<<: *good, delivery_id: 2, lines_rejected: 10, lines_read: 99}
          - {<<: *good, delivery_id: 3, lines_rejected: 9, lines_read: 10}
          - {<<: *good, delivery_id: 4, lines_rejected: 1, lines_read: 1}
          - {<<: *good, delivery_id: 5, lines_read: 0}
    expect:
      rows:
        - {delivery_id: 1, reason: null}
        - {delivery_id: 2, reason: too_many_rejects}
        - {delivery_id: 3, reason: null}
        - {delivery_id: 4, reason: too_many_rejects}
        - {delivery_id: 5, reason: null}

  - name: repeated_file_is_held_only_where_it_would_count_twice
    model: delivery_holds
    given:
      - input: ref('int_deliveries')
        rows:
          - &repeat {<<: *good, repeated_file: a.csv}
          - {<<: *repeat, feed: changes, has_sum: true, mode: changes}
          - {<<: *repeat, feed: sums, has_sum: true}
          - {<<: *repeat, feed: sales, kind: transactions}
    expect:
      rows:
        - {feed: plain, reason: null}
        - {feed: changes, reason: null}
        - {feed: sums, reason: duplicate_content}
        - {feed: sales, reason: duplicate_content}

  - name: snapshot_is_held_while_it_lacks_a_file_is_empty_or_seems_old
    model: delivery_holds
    given:
      - input: ref('int_deliveries')
        rows:
          - {<<: *good, delivery_id: 1, mode: snapshot, failed_file: b.gz, lines_rejected: 100}
          - {<<: *good, delivery_id: 2, mode: snapshot, lines_read: 0}
          - &old {<<: *good, delivery_id: 3, mode: snapshot, undated_name: 1.csv, highest_earlier_name: 2.csv}
          - {<<: *old, delivery_id: 4, is_approved: true}
          - {<<: *old, delivery_id: 5, file_order: modified}
          - {<<: *old, delivery_id: 6, undated_name: 2.csv}
    expect:
      rows:
        - {delivery_id: 1, reason: incomplete}
        - {delivery_id: 2, reason: empty}
        - {delivery_id: 3, reason: out_of_order}
        - {delivery_id: 4, reason: null}
        - {delivery_id: 5, reason: null}
        - {delivery_id: 6, reason: null}

  - name: snapshot_whose_file_waits_only_waits
    model: delivery_holds
    given:
      - input: ref('int_deliveries')
        rows: [{<<: *good, mode: snapshot, waiting_file: b.csv}, {<<: *good, mode: snapshot, failed_file: b.csv}]
    expect:
      rows: [{reason: incomplete, status: waiting}, {reason: incomplete, status: held}]
