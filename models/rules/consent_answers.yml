models:
  - name: consent_answers
    description: |
      Which answer stands, for each purpose and profile, device or address. That is the latest denial that no grant has
      lifted, else the latest grant.
    data_tests: [{one_row_per: {arguments: {columns: [profile_key, device_id, address_key, purpose]}}}]
    columns:
      - {name: profile_key, description: "Null in the row of a device or an address."}
      - {name: is_granted, description: "The answer."}
      - {name: changed_at, description: "Its written time, else that of its delivery."}

anchors:
  - &no {feed: crm, delivered_at: 2026-03-01, apply_order: 1, is_yes: false}
  - &yes {<<: *no, apply_order: 2, is_yes: true}

unit_tests:
  - name: later_grant_lifts_a_denial_and_only_a_tie_of_written_times_denies
    model: consent_answers
    given:
      - input: ref('int_consent_lines')
        rows:
          - {<<: *no, purpose: older}
          - {<<: *yes, purpose: older, written_at: 2026-01-01}
          - {<<: *no, purpose: newer}
          - {<<: *yes, purpose: newer, written_at: 2026-03-02, feed: shop}
          - {<<: *no, purpose: written, written_at: 2026-01-01}
          - {<<: *yes, purpose: written, written_at: 2026-01-01}
    expect:
      rows:
        - {purpose: older, is_granted: false}
        - {purpose: newer, is_granted: true}
        - {purpose: written, is_granted: false}

  - name: grant_without_a_time_lifts_only_its_own_feeds_denials_without_one
    model: consent_answers
    given:
      - input: ref('int_consent_lines')
        rows:
          - {<<: *no, purpose: own}
          - {<<: *yes, purpose: own}
          - {<<: *no, purpose: other, feed: shop}
          - {<<: *yes, purpose: other}
          - {<<: *no, purpose: written, written_at: 2026-01-01}
          - {<<: *yes, purpose: written}
    expect:
      rows:
        - {purpose: own, is_granted: true, changed_at: 2026-03-01}
        - {purpose: other, is_granted: false, changed_at: 2026-03-01}
        - {purpose: written, is_granted: false, changed_at: 2026-01-01}

  - name: later_grant_under_lifts_own_lifts_only_its_own_feeds_denials
    model: consent_answers
    given:
      - input: ref('int_consent_lines')
        rows:
          - {<<: *no, purpose: own, written_at: 2026-01-01}
          - {<<: *yes, purpose: own, written_at: 2026-03-02, lifts_only_own: true}
          - {<<: *no, purpose: other, written_at: 2026-01-01, feed: shop}
          - {<<: *yes, purpose: other, written_at: 2026-03-02, lifts_only_own: true}
          - {<<: *no, purpose: other_without_time, feed: shop}
          - {<<: *yes, purpose: other_without_time, written_at: 2026-03-02, lifts_only_own: true}
    expect:
      rows:
        - {purpose: own, is_granted: true}
        - {purpose: other, is_granted: false}
        - {purpose: other_without_time, is_granted: false}
