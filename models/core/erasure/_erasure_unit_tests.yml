anchors:
  - &ana 00000000-0000-0000-0000-00000000000a
  - &bo 00000000-0000-0000-0000-00000000000b
  - &cy 00000000-0000-0000-0000-00000000000c
  - &mail 00000000-0000-0000-0000-000000000001
  - &phone 00000000-0000-0000-0000-000000000002
  - &best {id_position: 1, adds_ids: true, may_add_ids: true, is_standing: true, merges_shared_ids: false}
  - &lower {<<: *best, id_position: 2}

unit_tests:
  - name: lower_id_goes_with_an_erased_person_if_it_is_linked_and_not_shared
    model: int_erased_ids
    given:
      - {input: "source('raw', 'erased_ids')", rows: [{key_hash: *ana, has_owner: false}]}
      - input: ref('int_erased_links')
        rows: [{key_hash: *phone, linked_hash: *ana}, {key_hash: *mail, linked_hash: *ana}]
      - input: ref('int_id_hashes')
        rows:
          - {<<: *lower, record_id: 1, user_hash: *ana, key_hash: *phone}
          - {<<: *lower, record_id: 2, user_hash: *ana, key_hash: *mail}
          - {<<: *lower, record_id: 3, user_hash: *bo, key_hash: *mail}
          - {<<: *lower, record_id: 4, user_hash: *ana, key_hash: *cy}
    expect:
      rows: [{key_hash: *ana, is_new: false}, {key_hash: *phone, is_new: true}]

  - name: erased_id_without_an_owner_takes_a_new_better_id_along_but_no_known_one
    model: int_erased_ids
    given:
      - input: source('raw', 'erased_ids')
        rows: [{key_hash: *mail, has_owner: false}, {key_hash: *phone, has_owner: false}]
      - input: ref('int_erased_links')
        rows: [{key_hash: *phone, linked_hash: *bo}, {key_hash: *mail, linked_hash: *ana}]
      - input: ref('int_id_hashes')
        rows:
          - {<<: *best, record_id: 1, apply_order: 1, user_hash: *bo, key_hash: *bo}
          - {<<: *lower, record_id: 2, apply_order: 2, user_hash: *bo, key_hash: *phone}
          - {<<: *best, record_id: 3, apply_order: 3, user_hash: *ana, key_hash: *ana}
          - {<<: *lower, record_id: 3, apply_order: 3, user_hash: *ana, key_hash: *mail}
    expect:
      rows: [{key_hash: *mail, is_owned: true}, {key_hash: *phone, is_owned: true}, {key_hash: *ana, is_owned: false}]

  - name: line_with_an_erased_id_is_anothers_only_beside_a_known_better_id
    model: int_erased_id_lines
    given:
      - {input: ref('int_erased_ids'), rows: [{key_hash: *mail, is_owned: true}]}
      - {input: ref('int_erased_links'), rows: []}
      - input: ref('int_id_hashes')
        rows:
          - {<<: *best, record_id: 1, key_hash: *mail}
          - {<<: *best, record_id: 2, key_hash: *bo}
          - {<<: *lower, record_id: 2, key_hash: *mail}
          - {<<: *best, record_id: 3, key_hash: *cy, may_add_ids: false}
          - {<<: *lower, record_id: 3, key_hash: *mail, may_add_ids: false}
    expect:
      rows: [{record_id: 1, is_own: true}, {record_id: 2, is_own: false}, {record_id: 3, is_own: true}]
