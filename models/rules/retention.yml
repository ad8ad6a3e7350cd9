models:
  - name: retention
    description: Which lines have outlived their feed's `retention_days`.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

anchors:
  - &line {as_of: "2026-03-31 12:00:00", retention_days: 30, delivery_date: 2026-03-01, delivered_at: 2026-03-01}

unit_tests:
  - name: line_expires_by_its_written_time_else_by_its_delivery_and_a_page_by_the_day
    model: retention
    given:
      - input: ref('int_dated_records')
        rows:
          - {<<: *line, record_id: 1, kind: events, written_at: "2026-03-01 12:00:00"}
          - {<<: *line, record_id: 2, kind: events}
          - {<<: *line, record_id: 3, kind: pages}
    expect:
      rows: [{record_id: 2}]
