anchors:
  - &line 00000000-0000-0000-0000-000000000001

unit_tests:
  - name: caret_id_ends_at_the_first_caret_and_a_name_at_its_first_colon
    model: int_caret_lines
    given:
      - input: ref('int_new_lines')
        rows:
          - {format: caret, line: "ns:A ^ Seen : 10:15 "}
          - {format: caret, line: "B^"}
    expect:
      rows:
        - {caret_id: "ns:A", fields: "[{field: seen, value: '10:15', value_type: string, name: Seen}]", fault: null}
        - {caret_id: B, fields: "[]", fault: null}

  - name: only_a_quote_that_starts_a_caret_value_is_special
    model: int_caret_lines
    given:
      - input: ref('int_new_lines')
        rows:
          - {format: caret, line: 'A^k:" a,b;c^d ""e"" "'}
          - {format: caret, line: 'B^k:55"'}
    expect:
      rows:
        - {caret_id: A, fields: "[{field: k, value: ' a,b;c^d \"e\" ', value_type: string, name: k}]"}
        - {caret_id: B, fields: "[{field: k, value: '55\"', value_type: string, name: k}]"}

  - name: caret_repeats_count_once_and_empty_values_are_passed_over
    model: int_caret_lines
    given:
      - input: ref('int_new_lines')
        rows: [{format: caret, line: "A^k:b,,a;;k:b;k:;none:"}]
    expect:
      rows:
        - fields: >-
            [{field: k, value: a, value_type: string, name: k},
             {field: k, value: b, value_type: string, name: k},
             {field: none, value: NULL, value_type: string, name: none}]

  - name: malformed_caret_line_names_its_fault_and_keeps_a_readable_id
    model: int_caret_lines
    given:
      - input: ref('int_new_lines')
        rows:
          - {format: caret, line: "no caret"}
          - {format: caret, line: '"A^k:1"'}
          - {format: caret, line: "B^k:1;:2"}
          - {format: caret, line: "C^k:1;loose;m:2"}
          - {format: caret, line: 'D^k:1,"open;m:2'}
          - {format: caret, line: 'E^k:"shut"up'}
          - {format: caret, line: 'F^k:"1"^m:2'}
    expect:
      rows:
        - {caret_id: null, fault: "There is no ^ after the id. If no line has one, see the feed's `format`."}
        - {caret_id: null, fault: The id holds a quote.}
        - {caret_id: B, fault: A pair has no name before its colon.}
        - {caret_id: C, fault: A pair has no colon between name and value.}
        - {caret_id: D, fault: A quote is never closed.}
        - {caret_id: E, fault: Text follows a closing quote.}
        - {caret_id: F, fault: There is a second ^ outside quotes.}

  - name: csv_cells_are_trimmed_and_stay_text
    model: int_csv_lines
    given:
      - input: ref('int_new_lines')
        rows: [{format: csv, part_id: 1, line: " 007\t; ;"}]
      - &header
        input: ref('int_pending_parts')
        rows: [{part_id: 1, delimiter: ";", header: "[Zip, note, NULL]"}]
    expect:
      rows:
        - fields: >-
            [{field: zip, value: '007', value_type: string, name: Zip},
             {field: note, value: NULL, value_type: string, name: note}]
          fault: null

  - name: csv_row_that_is_ragged_or_has_a_stray_quote_is_malformed
    model: int_csv_lines
    given:
      - input: ref('int_new_lines')
        rows:
          - {format: csv, part_id: 1, line: "1;2"}
          - {format: csv, part_id: 1, line: '1;"2;3'}
          - {format: csv, part_id: 1, line: "zip ; NOTE;"}
      - *header
    expect:
      rows:
        - fault: >-
            The number of cells is 2 in this row and 3 in the header.
            If that goes for every row, see the feed's `delimiter`, `skip_lines` and `format`.
        - fault: A quote is never closed, or text follows a closing quote.
        - fault: The line repeats the header.

  - name: csv_row_with_a_stray_quote_keeps_a_readable_id
    model: int_csv_lines
    given:
      - input: ref('int_new_lines')
        rows: [{format: csv, part_id: 1, line: '"007";"shut"up;'}]
      - *header
    expect:
      rows:
        - fields: >-
            [{field: zip, value: '007', value_type: string, name: Zip},
             {field: note, value: shutup, value_type: string, name: note}]

  - name: json_keeps_types_and_names_nested_fields_with_dots
    model: int_json_lines
    given:
      - input: ref('int_new_lines')
        rows:
          - {format: jsonl, content_key: *line, line: '{"n": [1, 2.5], "a": [{"b c": true}], "id": 12345678901234567890123}'}
    expect:
      rows:
        - fields: >-
            [{field: n, value: '1', value_type: integer, name: n},
             {field: n, value: '2.5', value_type: float, name: n},
             {field: a.b c, value: 'true', value_type: bool, name: a.b c, places: [1]},
             {field: id, value: '12345678901234567890123', value_type: string, name: id}]

  - name: broken_json_is_malformed_and_keeps_a_readable_id
    model: int_json_lines
    given:
      - input: ref('int_new_lines')
        rows: [{format: jsonl, content_key: *line, line: '{"id": "A", "n": 12'}]
    expect:
      rows:
        - fields: "[{field: id, value: A, value_type: string, name: id}]"
          fault: >-
            The line is not one whole JSON object. Save one to a line, with no array around them.
            If the file is not JSON, see the feed's `format`.

  - name: json_key_that_stands_twice_counts_once_or_is_malformed
    model: int_json_lines
    given:
      - input: ref('int_new_lines')
        rows:
          - {format: jsonl, content_key: *line, line: '{"a": [1], "A ": [1]}'}
          - {format: jsonl, content_key: 00000000-0000-0000-0000-000000000002, line: '{"a": [{"b": 1}, {"B": 2}]}'}
          - {format: jsonl, content_key: 00000000-0000-0000-0000-000000000003, line: '{"a": {"b": 1, "b": 2}}'}
    expect:
      rows:
        - {fields: "[{field: a, value: '1', value_type: integer, name: a}]", fault: null}
        - fields: >-
            [{field: a.b, value: '1', value_type: integer, name: a.b, places: [1]},
             {field: a.b, value: '2', value_type: integer, name: a.B, places: [2]}]
          fault: null
        - fields: "[{field: a.b, value: '1', value_type: integer, name: a.b}]"
          fault: >-
            The field "a.b" is under a key that stands twice, with different values.
            Keys that differ only in letter case are one key.

  - name: json_number_that_may_have_lost_digits_keeps_its_exponent
    model: int_json_lines
    given:
      - input: ref('int_new_lines')
        rows: [{format: jsonl, content_key: *line, line: '{"id": 5.63412E+11, "n": 1.5E+3}'}]
    expect:
      rows:
        - fields: >-
            [{field: id, value: '5.63412E+11', value_type: float, name: id},
             {field: n, value: '1500.0', value_type: float, name: n}]

  - name: null_values_mean_no_value_and_oversized_lines_are_rejected
    model: int_parsed_lines
    given:
      - input: ref('int_csv_lines')
        rows:
          - {feed: crm, fields: "[{field: a, value: n/a}, {field: b, value: N/A}]"}
          - {feed: crm, excess: length}
          - {feed: crm, field_count: 2001}
      - {input: ref('int_caret_lines'), rows: []}
      - {input: ref('int_object_lines'), rows: [{feed: crm, is_too_deep: true}]}
      - {input: ref('int_feed_plans'), rows: [{feed: crm, null_values: "[n/a]"}]}
    expect:
      rows:
        - {fields: "[{field: a, value: NULL}, {field: b, value: N/A}]", fault: null}
        - {fields: null, fault: "{reason: line_too_long, message: 'The line is longer than 1 MiB. Save one record to a line.'}"}
        - {fields: null, fault: "{reason: line_too_long, message: 'The line has over 2,000 fields.'}"}
        - {fields: null, fault: "{reason: line_too_long, message: 'The JSON is nested deeper than 32.'}"}
