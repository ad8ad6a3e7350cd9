models:
  - name: int_field_settings
    description: One row per feed and field that a rule, a setting or the feed's kind speaks of.
    data_tests: [{one_row_per: {arguments: {columns: [feed, field]}}}]

  - name: int_feed_plans
    description: One row per feed, with its settings and the fields that need a closer look.
    data_tests: [{one_row_per: {arguments: {columns: [feed]}}}]

  - name: int_ruled_values
    description: One row per value of a ruled field of a new line, after the rules' actions.
    data_tests: [{one_row_per: {arguments: {columns: [content_key, rule_number, value_position]}}}]

  - name: int_id_values
    description: One row per id of a new line, cleaned and checked. A line may repeat one.

  - name: int_misnamed_ids
    description: One row per pending part whose header, or new JSON line whose fields, nearly name an id, with why.
    data_tests: [{one_row_per: {arguments: {columns: [content_key, part_id]}}}]

  - name: int_line_problems
    description: One row per reason to reject a new line.
    data_tests: [{one_row_per: {arguments: {columns: [content_key, reason, field, message]}}}]

  - name: int_delivered_columns
    description: One row per header of a feed and field, with the sender's name for that field.
    data_tests: [{one_row_per: {arguments: {columns: [header_key, field]}}}]

  - name: int_contents
    description: One row per distinct line ever read under the present rules. Equal lines in later files reuse it.
    data_tests: [{one_row_per: {arguments: {columns: [content_key]}}}]
    columns:
      - {name: content_key, description: "{{ doc('content_key') }}"}
      - {name: ids, description: "The usable ids, best first."}
      - {name: fields, description: "{{ doc('fields') }}"}
      - {name: problems, description: Why the line is rejected. Null for an accepted one.}

  - name: int_stored_records
    description: One narrow row per text that a feed's deliveries share, and per other line that has been read.
    data_tests: [{one_row_per: {arguments: {columns: [record_id, text_id]}}}]

  - name: int_records
    description: One narrow row per landed line of a main file, imported or not, and per malformed linked row.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]
    columns:
      - {name: record_id, description: "{{ doc('record_id') }}"}
      - {name: content_key, description: "{{ doc('content_key') }}"}
      - {name: user_key, description: The key of the line's best id.}

  - name: int_new_shapes
    description: One row per part that has no summary yet and shape of its records.
    data_tests: [{one_row_per: {arguments: {columns: [part_id, is_accepted, is_filtered, is_provisional, shape_key]}}}]

  - name: int_part_summaries
    description: One row per text file of a main file that has been read, with its line counts and field names.
    data_tests: [{one_row_per: {arguments: {columns: [part_id]}}}]

  - name: int_event_fields
    description: One row per new event and field that seeds/event_specs.csv lists for its type.
    data_tests: [{one_row_per: {arguments: {columns: [content_key, field]}}}]

  - name: int_split_values
    description: One row per value of a ruled field of a new line, or constant of a rule, after `split_on`.
    data_tests: [{one_row_per: {arguments: {columns: [content_key, rule_number, value_position, piece_position]}}}]

  - name: int_value_readings
    description: One row per value of a ruled field of a new line, with what it reads as in its type.
    data_tests: [{one_row_per: {arguments: {columns: [content_key, rule_number, value_position, piece_position]}}}]

  - name: int_delivered_ids
    description: One row per id of a person in a new line, as it came. A line may repeat one.

  - name: int_long_values
    description: One row per field of a new caret line with a value that is too long.
    data_tests: [{one_row_per: {arguments: {columns: [content_key, field]}}}]

  - name: int_pii_values
    description: >
      One row per id or kept value of a new line under `pii: reject`, with what it looks like.

  - name: int_currency_marks
    description: >
      One row per currency sign or code in a new amount of an order, a product or a sum, and per `currency` that is
      filled. A line may repeat one.

  - name: int_id_readings
    description: One row per row of int_delivered_ids, with what it reads as, for the rule `clean_ids` to choose from.

  - name: int_line_changes
    description: One row per new line that its feed's `deleted_when` marks as deleted, or that fills its `updated_at`.
    data_tests: [{one_row_per: {arguments: {columns: [content_key]}}}]

  - name: int_rescued_fields
    description: "One row per rejected new line of which something still counts, with that as fields: the id of its order, whose total it leaves in doubt, or the answers of a consent line that are not a yes, each as a no."
    data_tests: [{one_row_per: {arguments: {columns: [content_key]}}}]

  - name: int_rule_warnings
    description: One row per file whose values an `integer` cast has cut, and per feed with rules whose field none of its lines has.
    data_tests: [{one_row_per: {arguments: {columns: [feed, file_id]}}}]
