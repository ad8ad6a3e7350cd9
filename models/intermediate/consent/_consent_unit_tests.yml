anchors:
  - &ana 00000000-0000-0000-0000-00000000000a
  - &bo 00000000-0000-0000-0000-00000000000b
  - &one 00000000-0000-0000-0000-000000000001
  - &two 00000000-0000-0000-0000-000000000002
  - &three 00000000-0000-0000-0000-000000000003
  - &four 00000000-0000-0000-0000-000000000004

unit_tests:
  - name: latest_answer_wins_and_only_a_tie_of_written_times_denies
    model: int_consent_answers
    given:
      - {input: ref('stg_feed_ids'), rows: []}
      - {input: ref('int_imported_parts'), rows: [{part_id: 1, delivered_at: 2026-03-01}]}
      - input: ref('int_looked_up_records')
        rows:
          - {record_id: 1, profile_key: *ana}
          - {record_id: 2, profile_key: *ana}
          - {record_id: 3, profile_key: *ana}
          - {record_id: 4, profile_key: *ana}
      - input: ref('int_imported_records')
        rows:
          - {<<: &line {part_id: 1, kind: consent}, record_id: 1, apply_order: 1, content_key: *one}
          - {<<: *line, record_id: 2, apply_order: 2, content_key: *two}
          - {<<: *line, record_id: 3, apply_order: 3, content_key: *three}
          - {<<: *line, record_id: 4, apply_order: 4, content_key: *four}
      - input: ref('int_contents')
        rows:
          - content_key: *one
            fields: "[{field: older, value: 'false'}, {field: unwritten, value: 'false'}]"
          - content_key: *two
            fields: "[{field: changed_at, value: '2026-01-01'}, {field: written, value: 'false'}]"
          - content_key: *three
            fields: "[{field: changed_at, value: '2026-01-01'}, {field: written, value: 'true'}, {field: older, value: 'true'}]"
          - content_key: *four
            fields: "[{field: unwritten, value: 'true'}, {field: older, value: NULL}]"
    expect:
      rows:
        - {purpose: older, is_granted: false}
        - {purpose: written, is_granted: false}
        - {purpose: unwritten, is_granted: true}

  - name: line_needs_the_required_consent_and_expires_counted_from_as_of
    model: int_withheld_records
    overrides:
      vars: {as_of: "2026-03-31 12:00:00"}
    given:
      - {input: ref('landing'), rows: []}
      - {input: ref('int_looked_up_records'), rows: []}
      - {input: ref('int_ids'), rows: [{id_key: *ana, profile_key: *ana}, {id_key: *bo, profile_key: *bo}]}
      - {input: ref('stg_feeds'), rows: [{feed: ads, required_purpose: ads}, {feed: short, retention_days: 30}]}
      - {input: ref('int_imported_parts'), rows: [{part_id: 1, delivery_date: 2026-03-01, delivered_at: 2026-03-01}]}
      - input: ref('int_consent_answers')
        rows: [{profile_key: *ana, purpose: ads, is_granted: true}, {profile_key: *bo, purpose: mail, is_granted: true}]
      - input: ref('int_contents')
        rows:
          - {content_key: *one, fields: "[{field: event_at, value: '2026-03-01T12:00:00Z'}]"}
          - {content_key: *two, fields: "[]"}
      - input: ref('int_imported_records')
        rows:
          - {<<: &accepted {part_id: 1, is_accepted: true, feed: ads}, record_id: 1, kind: users, user_key: *ana}
          - {<<: *accepted, record_id: 2, kind: users, user_key: *bo}
          - {<<: *accepted, record_id: 3, feed: short, kind: events, content_key: *one}
          - {<<: *accepted, record_id: 4, feed: short, kind: events, content_key: *two}
          - {<<: *accepted, record_id: 5, feed: short, kind: pages, content_key: *two}
    expect:
      rows: [{record_id: 2, reason: without_consent}, {record_id: 4, reason: expired}]
