anchors:
  - &ana 00000000-0000-0000-0000-00000000000a
  - &bo 00000000-0000-0000-0000-00000000000b
  - &visitor 00000000-0000-0000-0000-00000000000c
  - &email 00000000-0000-0000-0000-00000000000e
  - &phone 00000000-0000-0000-0000-00000000000f

unit_tests:
  - name: linked_ids_take_the_cluster_of_the_one_that_landed_first
    model: int_clusters
    given:
      - input: ref('id_links')
        rows:
          - {id_key: *email, linked_key: *phone, made_by: merge}
          - {id_key: *email, linked_key: *ana, made_by: owner}
          - {id_key: *visitor, linked_key: *ana, made_by: owner}
          - {id_key: *visitor, linked_key: *bo, made_by: claim}
      - input: ref('int_known_ids')
        rows:
          - {id_key: *bo, seniority: 1}
          - {id_key: *phone, seniority: 2}
          - {id_key: *visitor, seniority: 3}
          - {id_key: *ana, seniority: 4}
          - {id_key: *email, seniority: 5}
    expect:
      rows:
        - {id_key: *email, cluster_key: *phone}
        - {id_key: *ana, cluster_key: *phone}
        - {id_key: *visitor, cluster_key: *phone}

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
      - {input: ref('int_known_ids'), rows: [{id_key: *email}, {id_key: *phone}]}
      - {input: ref('int_stitched_ids'), rows: [{id_key: *email, profile_key: *ana}]}
    expect:
      rows: [{record_id: 1, profile_key: *ana}, {record_id: 2, profile_key: null}]
