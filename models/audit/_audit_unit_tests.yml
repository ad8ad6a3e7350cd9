unit_tests:
  - name: failed_file_needs_attention_unless_a_later_snapshot_made_up_for_it
    model: needs_attention
    given:
      - {input: ref('landing'), rows: []}
      - {input: "source('raw', 'listings')", rows: []}
      - {input: ref('stg_feeds'), rows: [{feed: all, is_enabled: true}, {feed: adds, is_enabled: true}]}
      - input: ref('int_files')
        rows:
          - {feed: all, mode: snapshot, apply_position: 1, status: failed, source_file: earlier}
          - {feed: all, mode: snapshot, apply_position: 2, status: imported}
          - {feed: all, mode: snapshot, apply_position: 3, status: failed, source_file: later}
          - {feed: adds, mode: incremental, apply_position: 4, status: failed, source_file: any}
          - {feed: adds, mode: incremental, apply_position: 5, status: imported}
    expect:
      rows: [{cause: failed_file, subject: later}, {cause: failed_file, subject: any}]

  - name: feed_is_overdue_when_no_file_came_for_its_expected_hours
    model: needs_attention
    overrides:
      vars: {as_of: "2026-03-02 12:00:00"}
    given:
      - {input: ref('landing'), rows: []}
      - {input: "source('raw', 'listings')", rows: []}
      - input: ref('stg_feeds')
        rows:
          - {feed: late, is_enabled: true, expected_every_hours: 24}
          - {feed: on_time, is_enabled: true, expected_every_hours: 48}
      - input: ref('int_files')
        rows: [{feed: late, modified_at: 2026-03-01}, {feed: on_time, modified_at: 2026-03-01}]
    expect:
      rows: [{feed: late, cause: overdue}]
