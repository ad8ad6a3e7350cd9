models:
  - name: pruned_lines
    description: |
      Which old lines `firstparty prune` deletes for good.

      Of its input's columns, `may_deny` marks a rejected consent line with an answer, `bridges_rejection` the lines by
      which a user whom a snapshot rejects keeps what they had, and `keeps_others_out` a deletion or the newest
      `updated_at`, without which other lines would count again. No build reads this view, so it has no test of its
      grain.

anchors:
  - &old {
      mode: incremental, kept_from: 2026-03-01, is_accepted: true, still_counts: false, is_superseded: false,
      is_deleted: false, is_stale: false, is_first_or_last_sighting: false, keeps_others_out: false, has_left: false,
    }
  - &none_withdrawn {input: ref('int_withdrawn_lines'), rows: []}

unit_tests:
  - name: line_goes_once_it_has_stopped_unless_a_remaining_person_needs_it
    model: pruned_lines
    given:
      - input: ref('int_old_lines')
        rows:
          - {<<: *old, record_id: 1, still_counts: true, has_left: true}
          - {<<: *old, record_id: 2, is_superseded: true}
          - {<<: *old, record_id: 3, is_superseded: true, is_first_or_last_sighting: true}
          - {<<: *old, record_id: 4, is_superseded: true, is_first_or_last_sighting: true, has_left: true}
          - {<<: *old, record_id: 5, is_deleted: true, keeps_others_out: true}
          - {<<: *old, record_id: 6, is_stale: true}
          # A newer delivery, which can still be retracted, has taken its place.
          - {<<: *old, record_id: 7}
          - {<<: *old, record_id: 8, expired_at: 2026-02-28, has_own_time: false}
          - {<<: *old, record_id: 9, expired_at: 2026-02-28, has_own_time: false, mode: changes}
          - {<<: *old, record_id: 10, expired_at: 2026-03-01, has_own_time: true}
      - *none_withdrawn
    expect:
      rows: [{record_id: 2}, {record_id: 4}, {record_id: 6}, {record_id: 8}]

  - name: rejected_or_withdrawn_line_goes_unless_it_still_has_an_effect
    model: pruned_lines
    given:
      - input: ref('int_old_lines')
        rows:
          - {<<: *old, record_id: 1, is_accepted: false}
          - {<<: *old, record_id: 2, is_accepted: false, may_deny: true}
          - {<<: *old, record_id: 3, is_accepted: false, bridges_rejection: true}
          - {<<: *old, record_id: 4, is_accepted: false, bundle_key: &order 00000000-0000-0000-0000-000000000001}
          - {<<: *old, record_id: 5, still_counts: true, bundle_key: *order}
      - input: ref('int_withdrawn_lines')
        rows:
          - {record_id: 6, withdrawn_at: 2026-02-28, kept_from: 2026-03-01}
          - {record_id: 7, withdrawn_at: 2026-03-01, kept_from: 2026-03-01}
    expect:
      rows: [{record_id: 1}, {record_id: 6}]
