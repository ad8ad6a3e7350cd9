models:
  - name: int_feed_fingerprints
    description: >
      One row per feed: a hash of its settings, rules, mappings and id checks, and of the SQL, seeds and
      vars that turn a line into values.
    data_tests: [{one_row_per: {arguments: {columns: [feed]}}}]

  - name: int_pending_parts
    description: One row per landed text file that has not been read under its feed's present fingerprint.
    data_tests: [{one_row_per: {arguments: {columns: [part_id]}}}]

  - name: int_pending_texts
    description: One row per shared line that this build reads. As a rule that is one line of each new text.
    data_tests: [{one_row_per: {arguments: {columns: [part_id, line_number]}}}]

  - name: int_unread_lines
    description: One row per line that this build reads, with its text.
    data_tests: [{one_row_per: {arguments: {columns: [part_id, line_number]}}}]

  - name: int_pending_lines
    description: One row per line that this build reads, with the key of its content.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_new_lines
    description: >
      One row per distinct line that no build has read yet. It and the models that parse, map and check it are empty
      after a build that found nothing new; `dbt build --full-refresh` fills them with every line.
    data_tests: [{one_row_per: {arguments: {columns: [content_key]}}}]
