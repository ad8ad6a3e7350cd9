models:
  - name: shrunk_snapshots
    description: |
      When a snapshot is held because it has far fewer users than the last imported one.

      - `too_small`: A snapshot is held, because it has lost more than `max_shrink_share` of the users, and at least
        100.
    data_tests: [{one_row_per: {arguments: {columns: [delivery_id]}}}]

anchors:
  - &snapshot {feed: all, mode: snapshot, is_approved: false, max_shrink_share: 0.25}

unit_tests:
  - name: snapshot_is_too_small_beside_the_last_imported_one_unless_another_reason_comes_first
    model: shrunk_snapshots
    given:
      - input: ref('delivery_holds')
        rows:
          - {<<: *snapshot, delivery_id: 1, apply_position: 1, user_count: 1000}
          - {<<: *snapshot, delivery_id: 2, apply_position: 2, user_count: 749}
          - {<<: *snapshot, delivery_id: 3, apply_position: 3, user_count: 749, reason: out_of_order}
          - {<<: *snapshot, delivery_id: 4, apply_position: 4, user_count: 5000, reason: incomplete}
          - {<<: *snapshot, delivery_id: 5, apply_position: 5, user_count: 750}
          - {<<: *snapshot, delivery_id: 6, apply_position: 6, user_count: 200, is_approved: true}
          - {<<: *snapshot, delivery_id: 7, apply_position: 7, user_count: 100}
          - {<<: *snapshot, delivery_id: 8, apply_position: 8, user_count: 101}
          - {<<: *snapshot, delivery_id: 9, apply_position: 9, user_count: 0, reason: empty}
    expect:
      rows: [{delivery_id: 2}, {delivery_id: 3}, {delivery_id: 7}]
