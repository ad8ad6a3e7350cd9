models:
  - name: consent_answers
    description: Which answer stands, for each purpose and profile or device.
    data_tests: [{one_row_per: {arguments: {columns: [profile_key, device_id, purpose]}}}]
    columns:
      - {name: profile_key, description: "Null in the row of a device."}
      - {name: is_granted, description: "The answer."}
      - {name: changed_at, description: "Its written time, else that of its delivery."}

anchors:
  - &ana 00000000-0000-0000-0000-00000000000a
  - &line {delivered_at: 2026-03-01}

unit_tests:
  - name: latest_answer_wins_and_only_a_tie_of_written_times_denies
    model: consent_answers
    given:
      - {input: ref('int_looked_up_records'), rows: [{record_id: 1, profile_key: *ana}, {record_id: 2, profile_key: *ana}]}
      - input: ref('int_consent_lines')
        rows:
          - {<<: &first {<<: *line, record_id: 1, apply_order: 1, is_yes: false}, purpose: older}
          - {<<: &second {<<: *line, record_id: 2, apply_order: 2, is_yes: true}, purpose: older, written_at: 2026-01-01}
          - {<<: *first, purpose: written, written_at: 2026-01-01}
          - {<<: *second, purpose: written, written_at: 2026-01-01}
          - {<<: *first, purpose: unwritten}
          - {<<: *second, purpose: unwritten}
    expect:
      rows:
        - {purpose: older, is_granted: false}
        - {purpose: written, is_granted: false}
        - {purpose: unwritten, is_granted: true}

  - name: line_of_nobodys_speaks_only_for_its_device
    model: consent_answers
    given:
      - {input: ref('int_looked_up_records'), rows: [{record_id: 1}]}
      - input: ref('int_consent_lines')
        rows: [{<<: *first, purpose: ads}, {<<: *first, purpose: ads, device_id: k1}]
    expect:
      rows: [{profile_key: null, device_id: k1, is_granted: false}]
