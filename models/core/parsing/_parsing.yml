models:
  - name: int_caret_lines
    description: One row per new caret line, as an id and fields.
    data_tests: [{one_row_per: {arguments: {columns: [content_key]}}}]

  - name: int_csv_lines
    description: One row per new CSV record, as fields named by the header of its own file.
    data_tests: [{one_row_per: {arguments: {columns: [content_key]}}}]

  - name: int_json_lines
    description: One row per new JSON line, as typed fields.
    data_tests: [{one_row_per: {arguments: {columns: [content_key]}}}]

  - name: int_object_lines
    description: One row per new JSON line, with the types of Parquet.
    data_tests: [{one_row_per: {arguments: {columns: [content_key]}}}]

  - name: int_parsed_lines
    description: One row per new line, whatever its format.
    data_tests: [{one_row_per: {arguments: {columns: [content_key]}}}]
    columns:
      - {name: content_key, description: "{{ doc('content_key') }}"}
      - {name: fields, description: "{{ doc('fields') }}"}
      - {name: fault, description: "The reason and message, if the line cannot be read."}

  - name: int_reading_warnings
    description: One row per file and warning about how its text was read.
    data_tests: [{one_row_per: {arguments: {columns: [file_id, warning]}}}]
