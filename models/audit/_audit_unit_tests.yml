anchors:
  - &no_listings {input: "source('raw', 'listings')", rows: []}
  - &no_decisions {input: "source('raw', 'decisions')", rows: []}

unit_tests:
  - name: feed_is_overdue_when_no_file_came_for_its_expected_hours
    model: needs_attention
    overrides:
      vars: {as_of: "2026-03-02 12:00:00"}
    given:
      - *no_listings
      - *no_decisions
      - {input: ref('landing'), rows: [{command: run}]}
      - {input: ref('int_troubled_files'), rows: []}
      - input: ref('stg_feeds')
        rows:
          - {feed: late, is_enabled: true, expected_every_hours: 24}
          - {feed: on_time, is_enabled: true, expected_every_hours: 48}
      - input: ref('int_files')
        rows:
          - {feed: late, modified_at: 2026-03-01, is_retracted: false}
          - {feed: late, modified_at: 2026-03-02, is_retracted: true}
          - {feed: on_time, modified_at: 2026-03-01, is_retracted: false}
    expect:
      rows: [{feed: late, cause: overdue}]

  - name: check_speaks_only_of_its_own_files_even_in_a_disabled_feed
    model: needs_attention
    given:
      - *no_listings
      - *no_decisions
      - {input: ref('landing'), rows: [{command: check, run_id: 2}]}
      - {input: ref('int_files'), rows: []}
      - {input: ref('stg_feeds'), rows: [{feed: new, is_enabled: false}, {feed: old, is_enabled: true}]}
      - input: ref('int_troubled_files')
        rows: [{feed: new, status: held, run_id: 2}, {feed: old, status: failed, run_id: 1}]
    expect:
      rows: [{feed: new, cause: held_delivery}]
