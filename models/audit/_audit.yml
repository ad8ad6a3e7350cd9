models:
  - name: import_runs
    description: One row per run of the loaders.
    data_tests: [{one_row_per: {arguments: {columns: [run_id]}}}]
    columns:
      - {name: run_id, description: Counts up from 1.}
      - {name: started_at, description: When landing began.}
      - {name: finished_at, description: When the build ended. Null for one that was killed.}
      - {name: status, description: "`running`, `completed`, `cancelled`, or `failed` if a model was not built or it was killed."}
      - {name: message, description: Why it did not complete.}

  - name: import_files
    description: One row per version of a main file, with what became of it and of its lines.
    data_tests: [{one_row_per: {arguments: {columns: [file_id]}}}]
    columns:
      - {name: feed, description: "{{ doc('feed') }}"}
      - {name: source_file, description: "{{ doc('source_file') }}"}
      - {name: uri, description: "Its address, with environment variables left as they were written."}
      - {name: status, description: "`imported`, `held`, `failed`, `waiting`, `skipped` or `retracted`."}
      - {name: reason, description: Why it is not imported. docs/tables.md lists the codes.}
      - {name: message, description: "What happened, in words."}
      - {name: delivery_date, description: "Its folder's date, else the UTC date on which it was modified."}
      - {name: delivered_at, description: Deliveries apply in this order.}
      - {name: lines_read, description: "Its records, which are all accepted, rejected or filtered."}
      - {name: lines_accepted, description: Those that passed every check.}
      - {name: lines_rejected, description: Those in rejected_lines.}
      - {name: lines_filtered, description: "Those that a processor left out, or an erasure blanked."}
      - {name: lines_unmatched, description: "Accepted lines of a feed that creates no profiles, whose ids are all unknown."}
      - {name: lines_without_consent, description: Accepted lines of people who do not grant what the feed requires.}
      - {name: file_id, description: "{{ doc('file_id') }}"}
      - {name: run_id, description: "The run that landed it, or last found it in another state."}
      - {name: approved_at, description: "When it was approved, if that stands."}
      - {name: retracted_at, description: "When it was retracted, if that stands."}

  - name: rejected_lines
    description: One row per problem of a rejected line. A linked row has its own file's name, and its main file's id.
    data_tests: [{one_row_per: {arguments: {columns: [file_id, source_file, archive_member, line_number, reason, field, message]}}}]
    columns:
      - {name: feed, description: "{{ doc('feed') }}"}
      - {name: source_file, description: "{{ doc('source_file') }}"}
      - {name: line_number, description: "{{ doc('line_number') }}"}
      - {name: reason, description: docs/tables.md lists the codes.}
      - {name: field, description: "The field at fault, if one is, by its name after the rules."}
      - {name: message, description: "What happened, in words."}
      - {name: line, description: "The text as it was delivered, or `(masked)` under `pii: reject`."}
      - {name: archive_member, description: "{{ doc('archive_member') }}"}
      - {name: file_id, description: "{{ doc('file_id') }}"}

  - name: import_warnings
    description: One row per file or feed and warning. A warning stops nothing.
    data_tests: [{one_row_per: {arguments: {columns: [feed, file_id, warning]}}}]
    columns:
      - {name: feed, description: "{{ doc('feed') }}"}
      - {name: source_file, description: "{{ doc('source_file') }}"}
      - {name: warning, description: docs/tables.md lists the codes.}
      - {name: message, description: "What happened, in words."}
      - {name: line_count, description: "The lines that it concerns, if it concerns lines."}
      - {name: file_id, description: "{{ doc('file_id') }}"}

  - name: field_stats
    description: One row per file and field of its accepted lines, after the rules. Ids are listed under their type.
    data_tests: [{one_row_per: {arguments: {columns: [file_id, field]}}}]
    columns:
      - {name: feed, description: "{{ doc('feed') }}"}
      - {name: source_file, description: "{{ doc('source_file') }}"}
      - {name: field, description: The name after the rules.}
      - {name: filled_count, description: The lines in which it has a value.}
      - {name: distinct_count, description: Its distinct values.}
      - {name: examples, description: Up to three of them.}
      - {name: file_id, description: "{{ doc('file_id') }}"}

  - name: needs_attention
    description: One row per thing that someone should look at. While there is one, a dbt test fails.
    data_tests: [{one_row_per: {arguments: {columns: [feed, cause, subject, file_id]}}}]
    columns:
      - {name: feed, description: "{{ doc('feed') }}"}
      - {name: cause, description: "`unlisted_source`, `failed_file`, `held_delivery` or `overdue`."}
      - {name: subject, description: The source or the file.}
      - {name: message, description: "What happened, and the command that resolves it."}
      - {name: file_id, description: "{{ doc('file_id') }}"}
