models:
  - name: delivery_holds
    description: |
      When a delivery is held, and what the message says. `clashing_deliveries`, `reversed_purposes` and
      `shrunk_snapshots` have more reasons.

      - `incomplete`: A snapshot is held, because one of its files has failed or was skipped. While one only waits, so
        does the snapshot.
      - `too_many_rejects`: A delivery is held, because more than `max_rejected_share` of its lines are rejected, and
        those are at least 10, or all.
      - `no_answers`: A consent delivery is held, because one of its files names people but no purpose.
      - `file_changed`: A file is held, because its name has landed with other content and it may be a correction. The
        feed's `changed_files` can import or skip all such files.
      - `empty`: A snapshot is held, because it has no records, and would remove every user of the feed.
      - `out_of_order`: A snapshot is held, because its name sorts before that of an earlier one, so it may be stale.
      - `missing_id_column`: A delivery is held, because it lacks the column of the best id, which the last one had.
      - `replaced`: A file is skipped, because a later version took its place.
    data_tests: [{one_row_per: {arguments: {columns: [delivery_id]}}}]
    columns:
      - {name: reason, description: "Its code in `import_files`. Null imports the delivery."}
      - {name: status, description: "`held` needs attention. `waiting` and `skipped` do not."}
      - {name: still_denies, description: "Whether each plain no in it counts while it is held."}
      - {name: counts_lines, description: "Whether a line that comes twice counts twice."}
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

  - name: changed_file_is_held_unless_it_is_the_next_of_a_series_whose_lines_are_not_counted
    model: delivery_holds
    given:
      - input: ref('int_deliveries')
        rows:
          - &changed {<<: *good, delivery_id: 1, is_changed: true, is_single_file: false, has_latest_name: false}
          - {<<: *changed, delivery_id: 2, has_latest_name: true}
          - {<<: *changed, delivery_id: 3, is_single_file: true}
          - {<<: *changed, delivery_id: 4, is_single_file: true, has_sum: true}
          - {<<: *changed, delivery_id: 5, has_latest_name: true, kind: transactions}
          - {<<: *changed, delivery_id: 6, has_latest_name: true, has_sum: true, mode: changes}
          - {<<: *changed, delivery_id: 7, is_approved: true}
          - {<<: *changed, delivery_id: 8, changed_files: import}
    expect:
      rows:
        - {delivery_id: 1, reason: file_changed}
        - {delivery_id: 2, reason: null}
        - {delivery_id: 3, reason: null}
        - {delivery_id: 4, reason: file_changed}
        - {delivery_id: 5, reason: file_changed}
        - {delivery_id: 6, reason: null}
        - {delivery_id: 7, reason: null}
        - {delivery_id: 8, reason: null}

  - name: file_that_broke_off_inside_a_line_goes_once_its_whole_version_is_imported
    model: delivery_holds
    given:
      - input: ref('int_deliveries')
        rows:
          - {<<: *good, delivery_id: 1, whole_file_id: 1}
          - {<<: *changed, delivery_id: 2, whole_file_id: 1, has_latest_name: true}
          - {<<: *good, delivery_id: 3, whole_file_id: 3}
          - {<<: *changed, delivery_id: 4, whole_file_id: 3}
    expect:
      rows:
        - {delivery_id: 1, reason: replaced}
        - {delivery_id: 2, reason: null}
        - {delivery_id: 3, reason: null}
        - {delivery_id: 4, reason: file_changed}

  - name: delivery_is_held_if_it_lacks_the_column_of_the_best_id_that_the_last_imported_one_had
    model: delivery_holds
    given:
      - input: ref('int_deliveries')
        rows:
          - &lacks {<<: *good, delivery_id: 1, apply_position: 1, has_best_id: false, file_without_best_id: a.csv}
          - {<<: *good, delivery_id: 2, apply_position: 2, has_best_id: true}
          - {<<: *lacks, delivery_id: 3, apply_position: 3}
          - {<<: *lacks, delivery_id: 4, apply_position: 4}
          - {<<: *good, delivery_id: 5, apply_position: 5, has_best_id: false, is_approved: true}
          - {<<: *good, delivery_id: 6, apply_position: 6, has_best_id: true, lines_rejected: 100}
          - {<<: *lacks, delivery_id: 7, apply_position: 7}
    expect:
      rows:
        - {delivery_id: 1, reason: null}
        - {delivery_id: 2, reason: null}
        - {delivery_id: 3, reason: missing_id_column}
        - {delivery_id: 4, reason: missing_id_column}
        - {delivery_id: 5, reason: null}
        - {delivery_id: 6, reason: too_many_rejects}
        - {delivery_id: 7, reason: null}

  - name: consent_delivery_that_is_held_for_its_rejects_still_denies
    model: delivery_holds
    given:
      - input: ref('int_deliveries')
        rows:
          - {<<: *good, delivery_id: 1, lines_rejected: 50, kind: consent}
          - {<<: *good, delivery_id: 2, lines_rejected: 50, kind: users}
    expect:
      rows: [{delivery_id: 1, still_denies: true}, {delivery_id: 2, still_denies: false}]

  - name: consent_delivery_without_a_purpose_is_held_after_its_rejects_are_counted
    model: delivery_holds
    given:
      - input: ref('int_deliveries')
        rows:
          - &bare {<<: *good, delivery_id: 1, kind: consent, file_without_purpose: a.csv}
          - {<<: *bare, delivery_id: 2, lines_rejected: 50}
          - {<<: *bare, delivery_id: 3, kind: users}
    expect:
      rows: [{delivery_id: 1, reason: no_answers}, {delivery_id: 2, reason: too_many_rejects}, {delivery_id: 3, reason: null}]

  - name: snapshot_is_held_while_it_lacks_a_file_is_empty_or_seems_old
    model: delivery_holds
    given:
      - input: ref('int_deliveries')
        rows:
          - {<<: *good, delivery_id: 1, mode: snapshot, failed_file: b.gz, lines_rejected: 100}
          - {<<: *good, delivery_id: 2, mode: snapshot, lines_read: 0}
          - &old {<<: *good, delivery_id: 3, mode: snapshot, sorts_before_earlier: true}
          - {<<: *old, delivery_id: 4, is_approved: true}
          - {<<: *old, delivery_id: 5, file_order: modified}
          - {<<: *old, delivery_id: 6, sorts_before_earlier: false}
    expect:
      rows:
        - {delivery_id: 1, reason: incomplete}
        - {delivery_id: 2, reason: empty}
        - {delivery_id: 3, reason: out_of_order}
        - {delivery_id: 4, reason: null}
        - {delivery_id: 5, reason: null}
        - {delivery_id: 6, reason: null}

  - name: only_a_hold_that_someone_must_decide_needs_attention
    model: delivery_holds
    given:
      - input: ref('int_deliveries')
        rows:
          - {<<: *good, delivery_id: 1, mode: snapshot, waiting_file: b.csv}
          - {<<: *good, delivery_id: 2, mode: snapshot, failed_file: b.csv}
          - {<<: *good, delivery_id: 3, mode: snapshot, skipped_file: b.csv, waiting_file: c.csv}
          - {<<: *changed, delivery_id: 4, changed_files: skip}
    expect:
      rows:
        - {delivery_id: 1, reason: incomplete, status: waiting}
        - {delivery_id: 2, reason: incomplete, status: held}
        - {delivery_id: 3, reason: incomplete, status: held}
        - {delivery_id: 4, reason: file_changed, status: skipped}
