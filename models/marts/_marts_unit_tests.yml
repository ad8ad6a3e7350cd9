anchors:
  - &ana 00000000-0000-0000-0000-00000000000a
  - &bo 00000000-0000-0000-0000-00000000000b
  - &email 00000000-0000-0000-0000-00000000000e
  - &one 00000000-0000-0000-0000-000000000001
  - &two 00000000-0000-0000-0000-000000000002
  - &matches
    input: ref('int_device_matches')
    rows:
      - {record_id: 1, apply_order: 1, id_type: customer_id, id_value: B, device_id: k1, seen_at: 2026-02-10}
      - {record_id: 2, apply_order: 2, id_type: customer_id, id_value: A, device_id: k1, seen_at: 2026-01-01}
      - {record_id: 3, apply_order: 3, id_type: customer_id, id_value: A, device_id: k1, seen_at: 2026-01-05}
  - &ids
    input: ref('int_ids')
    rows:
      - {id_key: *ana, id_value: A, profile_key: *ana}
      - {id_key: *email, id_value: home@example.com, profile_key: *ana}
      - {id_key: *bo, id_value: B, profile_key: *bo}

unit_tests:
  - name: profile_is_listed_while_one_of_its_records_is_in_force
    model: profile_identifiers
    given:
      - *ids
      - {input: ref('int_records_in_force'), rows: [{profile_key: *ana}]}
    expect:
      rows: [{id_value: A}, {id_value: home@example.com}]

  - name: id_delivered_with_another_profile_is_a_conflict
    model: identity_conflicts
    given:
      - input: ref('int_shared_ids')
        rows:
          - {id_value: home@example.com, profile_key: *ana, line_profile_key: *ana}
          - {id_value: home@example.com, profile_key: *ana, line_profile_key: *bo}
    expect:
      rows: [{id_value: home@example.com, profile_id: *ana, other_profile_id: *bo}]

  - name: page_values_accumulate_with_their_dates_and_a_count_of_lines
    model: page_attributes
    given:
      - {input: ref('int_attributes'), rows: [{kind: pages, field: section, attribute: section}]}
      - input: ref('int_imported_parts')
        rows: [{part_id: 1, delivery_date: 2026-03-01}, {part_id: 2, delivery_date: 2026-03-02}]
      - input: ref('int_records_in_force')
        rows:
          - {record_id: 1, part_id: 1, kind: pages, profile_key: *ana, content_key: *one}
          - {record_id: 2, part_id: 2, kind: pages, profile_key: *ana, content_key: *two}
      - input: ref('int_contents')
        rows:
          - {content_key: *one, fields: "[{field: section, value: x}, {field: section, value: y}]"}
          - {content_key: *two, fields: "[{field: section, value: x}, {field: section, value: x}]"}
    expect:
      rows:
        - {value: x, first_seen_date: 2026-03-01, last_seen_date: 2026-03-02, seen_count: 2}
        - {value: y, first_seen_date: 2026-03-01, last_seen_date: 2026-03-01, seen_count: 1}

  - name: two_equal_lines_are_two_transactions
    model: transactions
    given:
      - {input: ref('int_properties'), rows: []}
      - input: ref('int_own_values')
        rows:
          - {line_number: 1, kind: transactions, content_key: *one, txn_price: 0.1}
          - {line_number: 2, kind: transactions, content_key: *one, txn_price: 0.1}
    expect:
      rows: [{line_number: 1, txn_price: 0.1}, {line_number: 2, txn_price: 0.1}]

  - name: match_table_keeps_every_pair_with_its_first_and_last_time
    model: user_matches
    given: [*matches]
    expect:
      rows:
        - {id_value: A, first_seen_at: 2026-01-01, last_seen_at: 2026-01-05}
        - {id_value: B, first_seen_at: 2026-02-10, last_seen_at: 2026-02-10}

  - name: match_report_counts_back_from_as_of
    model: user_match_report
    overrides:
      vars: {as_of: "2026-02-20"}
    given: [*matches, {input: ref('landing'), rows: []}]
    expect:
      rows:
        - {window_days: 30, matched_users: 1, matched_devices: 1}
        - {window_days: 90, matched_users: 2, matched_devices: 1}

  - name: attributes_reach_own_and_last_matched_devices_unless_they_opt_out
    model: device_attributes
    given:
      - *matches
      - {input: ref('stg_feeds'), rows: [{kind: user_matches}]}
      - {input: ref('stg_feed_ids'), rows: [{id_type: kuid, is_device: true}]}
      - {input: ref('stg_id_types'), rows: [{id_type: kuid, is_device: true}]}
      - {input: ref('int_opted_out_devices'), rows: [{device_id: opted_out}]}
      - input: ref('profile_identifiers')
        rows: [{profile_id: *ana, id_type: kuid, id_value: own}, {profile_id: *ana, id_type: kuid, id_value: opted_out}]
      - input: ref('int_looked_up_records')
        rows: [{record_id: 1, profile_key: *bo}, {record_id: 2, profile_key: *ana}, {record_id: 3, profile_key: *ana}]
      - input: ref('profile_attributes')
        rows: [{profile_id: *ana, value: Oslo}, {profile_id: *bo, value: Lyon}]
    expect:
      rows: [{device_id: own, value: Oslo}, {device_id: k1, value: Lyon}]

  - name: value_that_stays_has_one_row_with_its_first_line_and_one_that_returns_has_another
    model: profile_attribute_history
    given:
      - {input: ref('int_profile_columns'), rows: [{field: tier, attribute: Tier}]}
      - {input: ref('int_imported_parts'), rows: [{part_id: 1}]}
      - input: ref('int_history_lines')
        rows: [{part_id: 1, apply_order: 1, line_number: 7}, {part_id: 1, apply_order: 2, line_number: 8}]
      - input: ref('int_history_values')
        rows:
          - {<<: &gold {field: tier, value: gold, apply_order: 2}, valid_from: 2026-03-01, valid_to: 2026-03-02, apply_order: 1}
          - {<<: *gold, valid_from: 2026-03-02, valid_to: 2026-03-03}
          - {<<: *gold, valid_from: 2026-03-03, valid_to: 2026-03-04}
          - {<<: *gold, valid_from: 2026-03-05}
    expect:
      rows:
        - {attribute: Tier, valid_from: 2026-03-01, valid_to: 2026-03-04, line_number: 7}
        - {attribute: Tier, valid_from: 2026-03-05, valid_to: null, line_number: 8}
