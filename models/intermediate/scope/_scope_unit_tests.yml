anchors:
  - &seen 00000000-0000-0000-0000-000000000001
  - &unseen 00000000-0000-0000-0000-000000000002

unit_tests:
  - name: only_lines_not_seen_before_are_parsed_and_each_once
    model: int_new_lines
    overrides:
      macros: {stored_keys: "select cast('00000000-0000-0000-0000-000000000001' as uuid) as content_key"}
    given:
      - input: source('raw', 'lines')
        rows:
          - {part_id: 1, line_number: 1, line: "A^tier:gold"}
          - {part_id: 1, line_number: 2, line: "B^tier:basic"}
          - {part_id: 1, line_number: 3, line: "B^tier:basic"}
      - input: ref('int_pending_parts')
        rows: [{part_id: 1}]
      - input: ref('int_pending_lines')
        rows:
          - {record_id: 10000000001, content_key: *seen}
          - {record_id: 10000000002, content_key: *unseen}
          - {record_id: 10000000003, content_key: *unseen}
    expect:
      rows: [{content_key: *unseen, line: "B^tier:basic"}]
