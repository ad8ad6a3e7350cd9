anchors:
  - &seen 00000000-0000-0000-0000-000000000001
  - &unseen 00000000-0000-0000-0000-000000000002

unit_tests:
  - name: only_lines_not_seen_before_are_parsed_and_each_once
    model: int_new_lines
    overrides:
      macros: {stored_keys: "select cast('00000000-0000-0000-0000-000000000001' as uuid) as content_key"}
    given:
      - input: ref('int_unread_lines')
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

  - name: an_oversized_line_is_known_by_its_length_or_by_the_mark_of_its_cut
    model: int_new_lines
    overrides:
      macros: {stored_keys: "select cast(null as uuid) as content_key"}
    given:
      - input: ref('int_unread_lines')
        format: sql
        rows: >-
          select 1 as part_id, line_number, line, cast(null as varchar[]) as cells
          from (
              values (1, repeat('x', 1048577)), (2, 'B^k' || chr(10) || 'excess: width'), (3, 'C^excess: width')
          ) as lines (line_number, line)
      - input: ref('int_pending_parts')
        rows: [{part_id: 1}]
      - input: ref('int_pending_lines')
        rows:
          - {record_id: 10000000001, content_key: 00000000-0000-0000-0000-000000000003}
          - {record_id: 10000000002, content_key: 00000000-0000-0000-0000-000000000004}
          - {record_id: 10000000003, content_key: 00000000-0000-0000-0000-000000000005}
    expect:
      rows:
        - {content_key: 00000000-0000-0000-0000-000000000003, excess: length}
        - {content_key: 00000000-0000-0000-0000-000000000004, excess: width}
        - {content_key: 00000000-0000-0000-0000-000000000005, excess: null}
