anchors:
  - &feeds
    input: ref('int_feed_plans')
    rows:
      - &plain {feed: plain, kind: users, mode: incremental, has_sum: false, file_order: name, max_rejected_share: 0.1}
      - {<<: *plain, feed: sums, has_sum: true}
      - {<<: *plain, feed: changes, has_sum: true, mode: changes}
      - {<<: *plain, feed: sales, kind: transactions}
      - {<<: *plain, feed: all, mode: snapshot}
      - {<<: *plain, feed: timed, mode: snapshot, file_order: modified}
  - &good {feed: plain, lines_read: 100, lines_rejected: 0, is_approved: false}
  - &snapshot {feed: all, is_snapshot: true, is_approved: false, max_shrink_share: 0.25}

unit_tests:
  - name: delivery_is_held_when_over_its_share_and_at_least_ten_or_all_lines_are_rejected
    model: int_delivery_faults
    given:
      - *feeds
      - input: ref('int_deliveries')
        rows:
          - {<<: *good, delivery_id: 1, lines_rejected: 10}
          - {<<: *good, delivery_id: 2, lines_rejected: 10, lines_read: 99}
          - {<<: *good, delivery_id: 3, lines_rejected: 9, lines_read: 10}
          - {<<: *good, delivery_id: 4, lines_rejected: 1, lines_read: 1}
          - {<<: *good, delivery_id: 5, lines_read: 0}
    expect:
      rows:
        - {delivery_id: 1, fault: null}
        - {delivery_id: 2, fault: too_many_rejects}
        - {delivery_id: 3, fault: null}
        - {delivery_id: 4, fault: too_many_rejects}
        - {delivery_id: 5, fault: null}

  - name: repeated_file_is_held_only_where_it_would_count_twice
    model: int_delivery_faults
    given:
      - *feeds
      - input: ref('int_deliveries')
        rows:
          - &repeat {<<: *good, repeated_file: a.csv}
          - {<<: *repeat, feed: changes}
          - {<<: *repeat, feed: sums}
          - {<<: *repeat, feed: sales}
    expect:
      rows:
        - {feed: plain, fault: null}
        - {feed: changes, fault: null}
        - {feed: sums, fault: duplicate_content}
        - {feed: sales, fault: duplicate_content}

  - name: snapshot_is_held_while_it_lacks_a_file_is_empty_or_seems_old
    model: int_delivery_faults
    given:
      - *feeds
      - input: ref('int_deliveries')
        rows:
          - {<<: *good, delivery_id: 1, feed: all, failed_file: b.gz, lines_rejected: 100}
          - {<<: *good, delivery_id: 2, feed: all, lines_read: 0}
          - &old {<<: *good, delivery_id: 3, feed: all, undated_name: 1.csv, highest_earlier_name: 2.csv}
          - {<<: *old, delivery_id: 4, is_approved: true}
          - {<<: *old, delivery_id: 5, feed: timed}
          - {<<: *old, delivery_id: 6, undated_name: 2.csv}
    expect:
      rows:
        - {delivery_id: 1, fault: incomplete}
        - {delivery_id: 2, fault: empty}
        - {delivery_id: 3, fault: out_of_order}
        - {delivery_id: 4, fault: null}
        - {delivery_id: 5, fault: null}
        - {delivery_id: 6, fault: null}

  - name: snapshot_is_too_small_beside_the_last_imported_one_not_the_last_held_one
    model: int_shrunk_snapshots
    given:
      - input: ref('int_delivery_faults')
        rows:
          - {<<: *snapshot, delivery_id: 1, apply_position: 1, user_count: 1000}
          - {<<: *snapshot, delivery_id: 2, apply_position: 2, user_count: 749}
          - {<<: *snapshot, delivery_id: 3, apply_position: 3, user_count: 749}
          - {<<: *snapshot, delivery_id: 4, apply_position: 4, user_count: 5000, fault: incomplete}
          - {<<: *snapshot, delivery_id: 5, apply_position: 5, user_count: 750}
          - {<<: *snapshot, delivery_id: 6, apply_position: 6, user_count: 200, is_approved: true}
          - {<<: *snapshot, delivery_id: 7, apply_position: 7, user_count: 100}
          - {<<: *snapshot, delivery_id: 8, apply_position: 8, user_count: 101}
    expect:
      rows:
        - {delivery_id: 2, previous_user_count: 1000}
        - {delivery_id: 3, previous_user_count: 1000}
        - {delivery_id: 7, previous_user_count: 200}

  - name: first_reason_is_given_and_a_snapshot_whose_file_waits_only_waits
    model: int_delivery_holds
    given:
      - {input: ref('int_shrunk_snapshots'), rows: [{delivery_id: 1}, {delivery_id: 2}]}
      - input: ref('int_delivery_faults')
        rows:
          - {delivery_id: 1, fault: empty}
          - {delivery_id: 2, fault: out_of_order}
          - {delivery_id: 3, fault: incomplete, waiting_file: b.csv}
          - {delivery_id: 4}
    expect:
      rows:
        - {delivery_id: 1, status: held, reason: empty}
        - {delivery_id: 2, status: held, reason: too_small}
        - {delivery_id: 3, status: waiting, reason: incomplete}
