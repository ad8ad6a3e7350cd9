anchors:
  - &ana 00000000-0000-0000-0000-00000000000a
  - &bo 00000000-0000-0000-0000-00000000000b
  - &visitor 00000000-0000-0000-0000-00000000000c
  - &email 00000000-0000-0000-0000-00000000000e
  - &phone 00000000-0000-0000-0000-00000000000f

unit_tests:
  - name: shared_email_belongs_to_the_first_customer_and_merges_none
    model: int_id_links
    given:
      - input: ref('int_id_sightings')
        rows:
          - {apply_order: 1, user_key: *ana, id_key: *email, id_position: 2, creates_profiles: true}
          - {apply_order: 2, user_key: *bo, id_key: *email, id_position: 2, creates_profiles: true}
      - input: ref('int_known_ids')
        rows:
          - {id_key: *ana, first_apply_order: 1}
          - {id_key: *email, first_apply_order: 1}
          - {id_key: *bo, first_apply_order: 2}
    expect:
      rows: [{id_key: *email, linked_key: *ana}]

  - name: under_merge_a_new_id_joins_the_best_other_id_that_is_known
    model: int_id_links
    given:
      - input: ref('int_id_sightings')
        rows:
          - {apply_order: 1, user_key: *ana, id_key: *email, id_position: 2, creates_profiles: true}
          - &merging {apply_order: 2, user_key: *bo, id_key: *visitor, id_position: 2, creates_profiles: true, merges_shared_ids: true}
          - {<<: *merging, id_key: *email, id_position: 3}
      - input: ref('int_known_ids')
        rows:
          - {id_key: *ana, first_apply_order: 1}
          - {id_key: *email, first_apply_order: 1}
          - {id_key: *bo, first_apply_order: 2}
          - {id_key: *visitor, first_apply_order: 2}
    expect:
      rows:
        - {id_key: *email, linked_key: *ana}
        - {id_key: *visitor, linked_key: *bo}
        - {id_key: *bo, linked_key: *email}

  - name: linked_ids_take_the_profile_of_the_one_that_landed_first
    model: int_stitched_ids
    given:
      - input: ref('int_id_edges')
        format: csv
        rows: |
          node,neighbour
          2,5
          5,2
          5,4
          4,5
          3,4
          4,3
      - input: ref('int_known_ids')
        rows:
          - {id_key: *bo, seniority: 1}
          - {id_key: *phone, seniority: 2}
          - {id_key: *visitor, seniority: 3}
          - {id_key: *ana, seniority: 4}
          - {id_key: *email, seniority: 5}
    expect:
      rows:
        - {id_key: *email, profile_key: *phone}
        - {id_key: *ana, profile_key: *phone}
        - {id_key: *visitor, profile_key: *phone}

  - name: feed_that_creates_no_profiles_adds_no_ids
    model: int_known_ids
    given:
      - input: ref('int_id_sightings')
        rows: [{id_key: *ana, creates_profiles: true}, {id_key: *bo, creates_profiles: false}]
    expect:
      rows: [{id_key: *ana}]

  - name: line_that_creates_no_profile_goes_to_its_best_known_id_or_is_unmatched
    model: int_looked_up_records
    given:
      - input: ref('int_id_sightings')
        rows:
          - {record_id: 1, id_position: 1, id_key: *visitor, creates_profiles: false}
          - {record_id: 1, id_position: 2, id_key: *email, creates_profiles: false}
          - {record_id: 1, id_position: 3, id_key: *phone, creates_profiles: false}
          - {record_id: 2, id_position: 1, id_key: *visitor, creates_profiles: false}
      - input: ref('int_ids')
        rows: [{id_key: *email, profile_key: *ana}, {id_key: *phone, profile_key: *bo}]
    expect:
      rows: [{record_id: 1, profile_key: *ana}, {record_id: 2, profile_key: null}]
