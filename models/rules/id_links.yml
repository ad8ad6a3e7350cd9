models:
  - name: id_links
    description: |
      Which ids belong to the same person, because they stood in one line or `identity_fixes` says so. Linked ids make a
      cluster.
    data_tests: [{one_row_per: {arguments: {columns: [id_key, linked_key, made_by]}}}]
    columns:
      - {name: id_key, description: "An id, as in `int_ids`."}
      - {name: linked_key, description: "The id that it belongs to."}
      - {name: record_id, description: "The line that made the link. Null for a fix."}
      - {name: made_by, description: "`owner`, `merge`, `fix`, or `claim` for one that is left to `id_joins`."}

anchors:
  - &ana 00000000-0000-0000-0000-00000000000a
  - &bo 00000000-0000-0000-0000-00000000000b
  - &visitor 00000000-0000-0000-0000-00000000000c
  - &email 00000000-0000-0000-0000-00000000000e

unit_tests:
  - name: shared_email_belongs_to_the_first_customer_and_merges_none
    model: id_links
    given:
      - {input: ref('int_fixes'), rows: []}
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
    model: id_links
    given:
      - {input: ref('int_fixes'), rows: []}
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

  - name: id_that_merge_has_tied_is_only_claimed_by_a_feed_without_it
    model: id_links
    given:
      - {input: ref('int_fixes'), rows: []}
      - input: ref('int_id_sightings')
        rows:
          - {<<: *merging, user_key: *visitor, id_key: *email}
          - {apply_order: 3, user_key: *bo, id_key: *visitor, id_position: 2, creates_profiles: true}
      - input: ref('int_known_ids')
        rows: [{id_key: *email, first_apply_order: 1}, {id_key: *visitor, first_apply_order: 2}]
    expect:
      rows:
        - {id_key: *email, made_by: owner}
        - {id_key: *visitor, made_by: merge}
        - {id_key: *visitor, made_by: claim}

  - name: link_fix_waits_until_both_ids_are_known
    model: id_links
    given:
      - {input: ref('int_id_sightings'), rows: []}
      - {input: ref('int_known_ids'), rows: [{id_key: *ana}, {id_key: *bo}]}
      - input: ref('int_fixes')
        rows:
          - {action: link, id_key: *ana, other_id_key: *bo}
          - {action: link, id_key: *ana, other_id_key: *email}
          - {action: unlink, id_key: *bo, other_id_key: *ana}
    expect:
      rows: [{id_key: *ana, linked_key: *bo, made_by: fix}]
