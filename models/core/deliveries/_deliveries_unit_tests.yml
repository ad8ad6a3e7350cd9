anchors:
  - &no_parts {input: ref('stg_parts'), rows: []}
  - &order {input: ref('file_order'), rows: [{file_id: 1}, {file_id: 2}, {file_id: 3}, {file_id: 4}, {file_id: 5}, {file_id: 6}]}
  - &no_decisions {input: ref('stg_decisions'), rows: []}

unit_tests:
  - name: dated_folder_is_one_delivery_in_which_a_new_version_replaces_the_old
    model: int_file_versions
    given:
      - *order
      - *no_parts
      - *no_decisions
      - input: ref('stg_files')
        rows:
          - {file_id: 1, place_id: 1, landing_position: 1, feed: dated, folder_date: 2026-03-01}
          - {file_id: 2, place_id: 2, landing_position: 2, feed: dated, folder_date: 2026-03-01}
          - {file_id: 3, place_id: 1, landing_position: 3, feed: dated, folder_date: 2026-03-01}
          - {file_id: 4, place_id: 4, landing_position: 4, feed: undated}
          - {file_id: 5, place_id: 5, landing_position: 5, feed: undated}
          - {file_id: 6, place_id: 5, landing_position: 6, feed: undated}
    expect:
      rows:
        - {file_id: 1, delivery_id: 1, is_replaced: true, first_landing_position: 1}
        - {file_id: 2, delivery_id: 1, is_replaced: false, first_landing_position: 2}
        - {file_id: 3, delivery_id: 1, is_replaced: false, first_landing_position: 1}
        - {file_id: 4, delivery_id: 4, is_replaced: false, first_landing_position: 4}
        - {file_id: 5, delivery_id: 5, is_replaced: true, first_landing_position: 5}
        - {file_id: 6, delivery_id: 5, is_replaced: false, first_landing_position: 5}

  - name: retracted_version_replaces_nothing_and_approval_covers_only_what_had_landed
    model: int_file_versions
    given:
      - *order
      - *no_parts
      - input: ref('stg_decisions')
        rows: [{file_id: 1, action: approve, run_id: 2}, {file_id: 2, action: retract}, {file_id: 3, action: approve, run_id: 2}]
      - input: ref('stg_files')
        rows:
          - &first {file_id: 1, place_id: 1, landing_position: 1, folder_date: 2026-03-01, landing_status: landed, run_id: 1}
          - {<<: *first, file_id: 2, landing_position: 2}
          - {<<: *first, file_id: 3, place_id: 3, landing_position: 3, run_id: 3}
    expect:
      rows:
        - {file_id: 1, is_standing: true, is_approved: true}
        - {file_id: 2, is_standing: false, is_approved: false}
        - {file_id: 3, is_standing: true, is_approved: false}

  - name: version_after_a_retracted_one_is_no_replacement
    model: int_file_versions
    given:
      - *order
      - *no_parts
      - {input: ref('stg_decisions'), rows: [{file_id: 1, action: retract}]}
      - input: ref('stg_files')
        rows: [*first, {<<: *first, file_id: 2, landing_position: 2}, {<<: *first, file_id: 3, landing_position: 3}]
    expect:
      rows: [{file_id: 1, is_replacement: false}, {file_id: 2, is_replacement: false}, {file_id: 3, is_replacement: true}]

  - name: approval_outlasts_a_late_part_but_not_a_replacement
    model: int_deliveries
    given:
      - *no_parts
      - {input: ref('int_part_summaries'), rows: []}
      - {input: ref('int_delivery_keys'), rows: []}
      - {input: ref('int_snapshot_sizes'), rows: []}
      - {input: ref('int_id_columns'), rows: []}
      - {input: ref('int_feed_plans'), rows: [{feed: crm}]}
      - input: ref('int_checked_files')
        rows:
          - &approved {feed: crm, delivery_id: 1, is_standing: true, is_approved: true, is_replacement: false}
          - {<<: *approved, is_approved: false, file_id: 3, first_version_id: 2}
          - {<<: *approved, delivery_id: 2}
          - {<<: *approved, delivery_id: 2, is_approved: false, is_replacement: true}
    expect:
      rows: [{delivery_id: 1, is_approved: true}, {delivery_id: 2, is_approved: false}]

  - name: failed_file_matters_unless_a_later_snapshot_made_up_for_it_and_is_named_as_a_shell_needs
    model: int_troubled_files
    given:
      - input: ref('int_files')
        rows:
          - &all {file_id: 1, first_version_id: 1, feed: all, mode: snapshot, is_approved: false, apply_position: 1, status: failed, source_file: earlier}
          - {<<: *all, file_id: 2, apply_position: 2, status: imported, source_file: good}
          - {<<: *all, file_id: 3, apply_position: 3, source_file: "it's later"}
          - {<<: *all, file_id: 4, apply_position: 4, source_file: approved, is_approved: true}
          - {<<: *all, file_id: 5, apply_position: 5, status: held, folder_date: 2026-03-01}
          - {<<: *all, file_id: 6, feed: adds, mode: incremental, source_file: twice}
          - {<<: *all, file_id: 7, feed: adds, mode: incremental, source_file: twice, apply_position: 7, status: imported}
    expect:
      rows: [{arguments: "all 'it'\\''s later'"}, {arguments: all 2026-03-01}, {arguments: adds --file-id 6}]
