models:
  - name: required_consent
    description: Which lines do not count, for lack of the consent that their feed's `requires_consent` names.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

anchors:
  - &ana 00000000-0000-0000-0000-00000000000a
  - &bo 00000000-0000-0000-0000-00000000000b
  - &line {is_accepted: true, feed: ads, kind: users}

unit_tests:
  - name: line_needs_a_grant_of_the_required_purpose
    model: required_consent
    given:
      - {input: ref('int_looked_up_records'), rows: []}
      - {input: ref('int_ids'), rows: [{id_key: *ana, profile_key: *ana}, {id_key: *bo, profile_key: *bo}]}
      - {input: ref('stg_feeds'), rows: [{feed: ads, required_purpose: ads}, {feed: crm}, {feed: shop, required_purpose: ads, keeps_anonymous: true}]}
      - input: ref('consent_answers')
        rows: [{profile_key: *ana, purpose: ads, is_granted: true}, {profile_key: *bo, purpose: mail, is_granted: true}]
      - input: ref('int_imported_records')
        rows:
          - {<<: *line, record_id: 1, user_key: *ana}
          - {<<: *line, record_id: 2, user_key: *bo}
          - {<<: *line, record_id: 3, user_key: *bo, feed: crm}
          - {<<: *line, record_id: 4, kind: pages}
          - {<<: *line, record_id: 5, kind: user_matches}
          - {<<: *line, record_id: 6, feed: shop, kind: orders}
          - {<<: *line, record_id: 7, user_key: *bo, is_deleted: true}
    expect:
      rows: [{record_id: 2}, {record_id: 5}, {record_id: 6}]
