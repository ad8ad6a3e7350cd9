models:
  - name: file_order
    description: When a file counts as delivered, and in what order files apply. Under `set`, the last one wins.
    data_tests: [{one_row_per: {arguments: {columns: [file_id]}}}]
    columns:
      - {name: delivered_at, description: "Its folder's date, else when it was first listed or, under `file_order: modified`, modified."}
      - {name: apply_position, description: "From 1, among the files of all feeds."}

unit_tests:
  - name: files_apply_by_time_then_feed_then_source_then_name
    model: file_order
    given:
      - input: ref('stg_files')
        rows:
          - {file_id: 1, listed_at: 2026-03-02, feed_position: 2, source_position: 1, sortable_name: a}
          - {file_id: 2, listed_at: 2026-03-02, feed_position: 1, source_position: 2, sortable_name: a}
          - {file_id: 3, listed_at: 2026-03-02, feed_position: 1, source_position: 1, sortable_name: c}
          - {file_id: 4, listed_at: 2026-03-02, feed_position: 1, source_position: 1, sortable_name: b}
          - {file_id: 5, listed_at: 2026-03-01, feed_position: 2, source_position: 2, sortable_name: z}
    expect:
      rows:
        - {file_id: 5, apply_position: 1}
        - {file_id: 4, apply_position: 2}
        - {file_id: 3, apply_position: 3}
        - {file_id: 2, apply_position: 4}
        - {file_id: 1, apply_position: 5}

  - name: file_is_delivered_on_its_folders_date_else_when_listed_or_modified
    model: file_order
    given:
      - input: ref('stg_files')
        rows:
          - &file {file_id: 1, file_order: name, modified_at: 2026-03-02, listed_at: 2026-03-03}
          - {<<: *file, file_id: 2, file_order: modified}
          - {<<: *file, file_id: 3, folder_date: 2026-03-01}
    expect:
      rows:
        - {file_id: 1, delivered_at: 2026-03-03}
        - {file_id: 2, delivered_at: 2026-03-02}
        - {file_id: 3, delivered_at: 2026-03-01}
