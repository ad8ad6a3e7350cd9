anchors:
  - &ana 00000000-0000-0000-0000-00000000000a
  - &bo 00000000-0000-0000-0000-00000000000b
  - &cy 00000000-0000-0000-0000-00000000000c
  - &shop 00000000-0000-0000-0000-00000000000d
  - &other_shop 00000000-0000-0000-0000-00000000000e
  - &mail 00000000-0000-0000-0000-000000000001
  - &phone 00000000-0000-0000-0000-000000000002
  - &other_mail 00000000-0000-0000-0000-000000000003
  - &best
    {id_position: 1, run_id: 1, adds_ids: true, may_add_ids: true, is_standing: true, merges_shared_ids: false,
     is_unlinked: false, joins_profiles: false}
  - &lower {<<: *best, id_position: 2}
  - &email {<<: *lower, id_type: email, joins_profiles: true}
  - &entry {run_id: 1, has_owner: false, is_new: false, person_hash: *ana}
  - &no_links {input: ref('int_erased_links'), rows: []}
  - &no_joins {input: ref('int_erased_joins'), rows: []}
  - &id_types
    input: ref('stg_id_types')
    rows:
      - {id_type: customer_id, allows_several: false}
      - {id_type: shop_id, allows_several: false}
      - {id_type: email, allows_several: true}
  - &ana_with_two_emails
    input: ref('int_recorded_ids')
    rows:
      - {<<: *entry, key_hash: *ana, id_type: customer_id}
      - {<<: *entry, key_hash: *mail, id_type: email}
      - {<<: *entry, key_hash: *other_mail, id_type: email}

unit_tests:
  - name: tied_id_is_freed_with_its_file_and_so_are_those_tied_to_it
    model: int_recorded_ids
    given:
      - input: source('raw', 'erased_ids')
        rows:
          - {run_id: 1, key_hash: *ana}
          - {run_id: 2, key_hash: *mail, tied_to_hash: *ana, file_id: 1}
          - {run_id: 2, key_hash: *shop, tied_to_hash: *mail, file_id: 4}
          - {run_id: 2, key_hash: *phone, tied_to_hash: *ana, file_id: 2}
          - {run_id: 3, key_hash: *other_mail, tied_to_hash: *ana, file_id: 2}
          - {run_id: 2, key_hash: *cy, tied_to_hash: *ana, file_id: 3}
      - input: source('raw', 'decisions')
        rows: [{run_id: 3, file_id: 2, action: reload}, {run_id: 3, file_id: 3, action: reload, error: It is gone.}]
      - {input: ref('stg_decisions'), rows: [{file_id: 1, action: retract}]}
      - {input: ref('int_id_hashes'), rows: []}
    expect:
      rows: [{key_hash: *ana}, {key_hash: *other_mail}, {key_hash: *cy}]

  - name: erased_address_joins_another_system_unless_a_second_customer_has_it
    model: int_erased_joins
    given:
      - *ana_with_two_emails
      - *id_types
      - *no_links
      - input: ref('int_id_hashes')
        rows:
          - {<<: *best, key_hash: *shop, id_type: shop_id}
          - {<<: *email, user_hash: *shop, key_hash: *mail}
          - {<<: *best, key_hash: *other_shop, id_type: shop_id}
          - {<<: *email, user_hash: *other_shop, key_hash: *other_mail}
          - {<<: *best, key_hash: *bo, id_type: customer_id}
          - {<<: *email, user_hash: *bo, key_hash: *other_mail}
    expect:
      rows: [{key_hash: *mail, linked_hash: *shop}]

  - name: chain_that_gives_an_erased_person_two_ids_of_one_system_joins_nobody
    model: int_erased_joins
    given:
      - *ana_with_two_emails
      - *id_types
      - *no_links
      - input: ref('int_id_hashes')
        rows:
          - {<<: *best, key_hash: *shop, id_type: shop_id}
          - {<<: *email, user_hash: *shop, key_hash: *mail}
          - {<<: *best, key_hash: *other_shop, id_type: shop_id}
          - {<<: *email, user_hash: *other_shop, key_hash: *other_mail}
    expect:
      rows: []

  - name: lower_id_goes_with_an_erased_person_if_it_is_linked_and_not_shared
    model: int_erased_ids
    given:
      - {input: ref('int_recorded_ids'), rows: [{<<: *entry, key_hash: *ana}]}
      - *no_joins
      - input: ref('int_erased_links')
        rows: [{key_hash: *phone, linked_hash: *ana}, {key_hash: *mail, linked_hash: *ana}]
      - input: ref('int_id_hashes')
        rows:
          - {<<: *best, key_hash: *ana}
          - {<<: *best, key_hash: *bo}
          - {<<: *lower, user_hash: *ana, key_hash: *phone}
          - {<<: *lower, user_hash: *ana, key_hash: *mail}
          - {<<: *lower, user_hash: *bo, key_hash: *mail}
          - {<<: *lower, user_hash: *ana, key_hash: *cy}
    expect:
      rows: [{key_hash: *ana, is_new: false}, {key_hash: *phone, is_new: true}]

  - name: erased_id_without_an_owner_takes_a_new_better_id_along_but_no_known_one
    model: int_erased_ids
    given:
      - {input: ref('int_recorded_ids'), rows: [{<<: *entry, key_hash: *mail}, {<<: *entry, key_hash: *phone}]}
      - *no_joins
      - input: ref('int_erased_links')
        rows: [{key_hash: *phone, linked_hash: *bo}, {key_hash: *mail, linked_hash: *ana}]
      - input: ref('int_id_hashes')
        rows:
          - {<<: *best, key_hash: *bo}
          - {<<: *lower, run_id: 2, user_hash: *bo, key_hash: *phone}
          - {<<: *best, run_id: 2, key_hash: *ana}
          - {<<: *lower, run_id: 2, user_hash: *ana, key_hash: *mail}
    expect:
      rows: [{key_hash: *mail, is_owned: true}, {key_hash: *phone, is_owned: true}, {key_hash: *ana, is_owned: false}]

  - name: new_address_of_an_erased_person_takes_a_newcomer_along_but_nobody_who_had_it_before
    model: int_erased_ids
    given:
      - {input: ref('int_recorded_ids'), rows: [{<<: *entry, key_hash: *ana}]}
      - *no_links
      - input: ref('int_erased_joins')
        rows:
          - {key_hash: *mail, linked_hash: *ana}
          - {key_hash: *mail, linked_hash: *shop}
          - {key_hash: *other_mail, linked_hash: *ana}
          - {key_hash: *other_mail, linked_hash: *bo}
      - input: ref('int_id_hashes')
        rows:
          - {<<: *best, key_hash: *bo}
          - {<<: *email, user_hash: *bo, key_hash: *other_mail}
          - {<<: *best, run_id: 2, key_hash: *ana}
          - {<<: *email, run_id: 2, user_hash: *ana, key_hash: *other_mail}
          - {<<: *email, run_id: 2, user_hash: *ana, key_hash: *mail}
          - {<<: *best, run_id: 2, key_hash: *shop}
          - {<<: *email, run_id: 2, user_hash: *shop, key_hash: *mail}
    expect:
      rows: [{key_hash: *ana}, {key_hash: *mail}, {key_hash: *shop}]

  - name: line_with_an_erased_id_is_anothers_only_beside_a_known_better_id_or_an_unlinked_one
    model: int_erased_id_lines
    given:
      - {input: ref('int_erased_ids'), rows: [{key_hash: *mail, is_owned: true}]}
      - *id_types
      - *no_links
      - input: ref('int_id_hashes')
        rows:
          - {<<: *best, record_id: 1, key_hash: *mail}
          - {<<: *best, record_id: 2, key_hash: *bo}
          - {<<: *lower, record_id: 2, key_hash: *mail}
          - {<<: *best, record_id: 3, key_hash: *cy, may_add_ids: false}
          - {<<: *lower, record_id: 3, key_hash: *mail, may_add_ids: false}
          - {<<: *best, record_id: 4, key_hash: *shop, may_add_ids: false}
          - {<<: *lower, record_id: 4, key_hash: *mail, may_add_ids: false, is_unlinked: true}
    expect:
      rows:
        - {record_id: 1, is_own: true}
        - {record_id: 2, is_own: false}
        - {record_id: 3, is_own: true}
        - {record_id: 4, is_own: false}
