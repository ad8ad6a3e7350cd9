models:
  - name: refresh_modes
    description: |
      Which lines each `mode` keeps in force: all, those that changed, or the last of each user.

      - `incremental`: The mode in which every line counts.
      - `changes`: The mode in which a line counts unless it equals one of the feed's previous delivery.
      - `replace`: The mode in which each user's last line counts.
      - `snapshot`: The mode in which each user's last line in the latest delivery counts. Whoever that leaves out is
        removed.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

anchors:
  - &ana 00000000-0000-0000-0000-00000000000a
  - &bo 00000000-0000-0000-0000-00000000000b
  - &same 00000000-0000-0000-0000-000000000001
  - &other 00000000-0000-0000-0000-000000000002
  - &nothing_stale {input: ref('stale_lines'), rows: []}
  - &incremental {feed: crm, mode: incremental, is_accepted: true, user_key: *ana}
  - &changes {<<: *incremental, mode: changes}
  - &replace {<<: *incremental, mode: replace}
  - &snapshot {<<: *incremental, mode: snapshot}

unit_tests:
  - name: incremental_keeps_every_accepted_line
    model: refresh_modes
    given:
      - *nothing_stale
      - input: ref('int_imported_records')
        rows:
          - {<<: *incremental, apply_order: 1, deliveries_ago: 1}
          - {<<: *incremental, apply_order: 2, deliveries_ago: 0}
          - {<<: *incremental, apply_order: 3, deliveries_ago: 0, is_accepted: false}
    expect:
      rows: [{apply_order: 1}, {apply_order: 2}]

  - name: changes_leaves_out_what_the_previous_delivery_said
    model: refresh_modes
    given:
      - *nothing_stale
      - input: ref('int_imported_records')
        rows:
          - {<<: *changes, apply_order: 1, deliveries_ago: 3, meaning_key: *same}
          - {<<: *changes, apply_order: 2, deliveries_ago: 2, meaning_key: *same}
          - {<<: *changes, apply_order: 3, deliveries_ago: 1, meaning_key: *other}
          - {<<: *changes, apply_order: 4, deliveries_ago: 0, meaning_key: *same}
    expect:
      rows: [{apply_order: 1}, {apply_order: 3}, {apply_order: 4}]

  - name: changes_leaves_out_a_line_that_is_known_to_repeat_the_previous_delivery
    model: refresh_modes
    given:
      - *nothing_stale
      - input: ref('int_imported_records')
        rows:
          - {<<: *changes, apply_order: 1, deliveries_ago: 0, meaning_key: *same, is_repeat: true}
          - {<<: *changes, apply_order: 2, deliveries_ago: 0, meaning_key: *other, is_repeat: false}
    expect:
      rows: [{apply_order: 2}]

  - name: changes_takes_an_unchanged_line_again_after_its_users_deletion
    model: refresh_modes
    given:
      - *nothing_stale
      - input: ref('int_imported_records')
        rows:
          - {<<: *changes, apply_order: 1, deliveries_ago: 2, meaning_key: *same}
          - {<<: *changes, apply_order: 2, deliveries_ago: 1, is_deleted: true}
          - {<<: *changes, apply_order: 3, deliveries_ago: 1, meaning_key: *same}
          - {<<: *changes, apply_order: 4, deliveries_ago: 0, meaning_key: *same}
    expect:
      rows: [{apply_order: 1}, {apply_order: 2}, {apply_order: 3}]

  - name: replace_keeps_each_users_last_line_and_users_not_sent
    model: refresh_modes
    given:
      - *nothing_stale
      - input: ref('int_imported_records')
        rows:
          - {<<: *replace, apply_order: 1, deliveries_ago: 1}
          - {<<: *replace, apply_order: 2, deliveries_ago: 1, user_key: *bo}
          - {<<: *replace, apply_order: 3, deliveries_ago: 0}
    expect:
      rows: [{apply_order: 2}, {apply_order: 3}]

  - name: snapshot_drops_users_it_omits_and_spares_other_feeds
    model: refresh_modes
    given:
      - *nothing_stale
      - input: ref('int_imported_records')
        rows:
          - {<<: *snapshot, apply_order: 1, deliveries_ago: 1, user_key: *bo}
          - {<<: *snapshot, apply_order: 2, deliveries_ago: 0, feed: other}
          - {<<: *snapshot, apply_order: 3, deliveries_ago: 0}
          - {<<: *snapshot, apply_order: 4, deliveries_ago: 0}
    expect:
      rows: [{apply_order: 2}, {apply_order: 4}]

  - name: user_rejected_in_a_snapshot_keeps_what_the_previous_one_left_them
    model: refresh_modes
    given:
      - *nothing_stale
      - input: ref('int_imported_records')
        rows:
          - {<<: *snapshot, apply_order: 1, deliveries_ago: 2}
          - {<<: *snapshot, apply_order: 2, deliveries_ago: 2, user_key: *bo}
          - {<<: *snapshot, apply_order: 3, deliveries_ago: 1, is_accepted: false}
          - {<<: *snapshot, apply_order: 4, deliveries_ago: 0, is_accepted: false}
          # Bo was gone after the previous snapshot, so there is nothing to keep.
          - {<<: *snapshot, apply_order: 5, deliveries_ago: 0, is_accepted: false, user_key: *bo}
    expect:
      rows: [{apply_order: 1}]

  - name: stale_line_neither_counts_nor_replaces
    model: refresh_modes
    given:
      - {input: ref('stale_lines'), rows: [{record_id: 2}, {record_id: 3}]}
      - input: ref('int_imported_records')
        rows:
          - {<<: *replace, record_id: 1, apply_order: 1}
          - {<<: *replace, record_id: 2, apply_order: 2}
          - {<<: *incremental, record_id: 3, apply_order: 3}
    expect:
      rows: [{record_id: 1}]
