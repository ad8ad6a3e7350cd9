unit_tests:
  - name: dated_folder_is_one_delivery_in_which_a_new_version_replaces_the_old
    model: int_file_versions
    given:
      - {input: ref('stg_parts'), rows: []}
      - input: ref('stg_files')
        rows:
          - {file_id: 1, first_version_id: 1, landing_position: 1, feed: dated, folder_date: 2026-03-01}
          - {file_id: 2, first_version_id: 2, landing_position: 2, feed: dated, folder_date: 2026-03-01}
          - {file_id: 3, first_version_id: 1, landing_position: 3, feed: dated, folder_date: 2026-03-01}
          - {file_id: 4, first_version_id: 4, landing_position: 4, feed: undated}
          - {file_id: 5, first_version_id: 4, landing_position: 5, feed: undated}
    expect:
      rows:
        - {file_id: 1, delivery_id: 1, is_replaced: true, first_landing_position: 1}
        - {file_id: 2, delivery_id: 1, is_replaced: false, first_landing_position: 2}
        - {file_id: 3, delivery_id: 1, is_replaced: false, first_landing_position: 1}
        - {file_id: 4, delivery_id: 4, is_replaced: false, first_landing_position: 4}
        - {file_id: 5, delivery_id: 5, is_replaced: false, first_landing_position: 5}

  - name: snapshot_that_lacks_a_file_or_is_empty_changes_nothing
    model: int_delivery_holds
    given:
      - input: ref('int_file_versions')
        rows:
          - &landed {delivery_id: 1, mode: snapshot, first_landing_position: 1, is_replaced: false, lines_read: 5}
          - {<<: *landed, delivery_id: 2}
          - {delivery_id: 2, mode: snapshot, landing_status: failed}
          - {<<: *landed, delivery_id: 3}
          - {delivery_id: 3, mode: snapshot, landing_status: waiting, reason: file_limit}
          - {<<: *landed, delivery_id: 4, lines_read: 0}
          - {<<: *landed, delivery_id: 5, lines_read: 0, mode: incremental}
    expect:
      rows:
        - {delivery_id: 2, status: held, reason: incomplete}
        - {delivery_id: 3, status: waiting, reason: incomplete}
        - {delivery_id: 4, status: held, reason: empty}

  - name: files_apply_by_time_then_feed_then_source_then_name
    model: int_files
    given:
      - {input: ref('int_delivery_holds'), rows: []}
      - input: ref('int_file_versions')
        rows:
          - {file_id: 1, delivered_at: 2026-03-02, feed_position: 2, source_position: 1, source_file: a}
          - {file_id: 2, delivered_at: 2026-03-02, feed_position: 1, source_position: 2, source_file: a}
          - {file_id: 3, delivered_at: 2026-03-02, feed_position: 1, source_position: 1, source_file: c}
          - {file_id: 4, delivered_at: 2026-03-02, feed_position: 1, source_position: 1, source_file: b}
          - {file_id: 5, delivered_at: 2026-03-01, feed_position: 2, source_position: 2, source_file: z}
    expect:
      rows:
        - {file_id: 5, apply_position: 1}
        - {file_id: 4, apply_position: 2}
        - {file_id: 3, apply_position: 3}
        - {file_id: 2, apply_position: 4}
        - {file_id: 1, apply_position: 5}
