models:
  - name: import_runs
    description: One row per run of the loaders.
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [run_id]}}}]
    columns:
      - {name: run_id, data_type: bigint, description: Counts up from 1.}
      - {name: started_at, data_type: timestamp, description: When landing began.}
      - {name: finished_at, data_type: timestamp, description: When the build ended. Null for one that was killed.}
      - {name: status, data_type: string, description: "`running`, `completed`, `cancelled`, or `failed` if a model was not built or it was killed."}
      - {name: message, data_type: string, description: Why it did not complete.}

  - name: export_runs
    description: One row per time that an export was sent, held or failed.
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [export, exported_at]}}}]
    columns:
      - {name: export, data_type: string, description: Its name in exports.yml.}
      - {name: exported_at, data_type: timestamp, description: When it began.}
      - {name: status, data_type: string, description: "`sent`, `held` or `failed`."}
      - {name: message, data_type: string, description: "Why it was not sent, or a warning."}
      - {name: rows_added, data_type: bigint, description: "The rows that it sent as added. Under `mode: full`, that is all of them."}
      - {name: rows_changed, data_type: bigint, description: "The number of rows that it sent as changed."}
      - {name: rows_removed, data_type: bigint, description: "The number of rows that it sent as removed."}

  - name: import_files
    description: |
      Whether a file came, and what became of it and of its lines: one row per version of a main file.
      [landing](#!/model/model.firstparty.landing) decides which fail, wait or are skipped, and
      [delivery_holds](#!/model/model.firstparty.delivery_holds) which are held.
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [file_id]}}}]
    columns:
      - {name: feed, data_type: string, description: "{{ doc('feed') }}"}
      - {name: source_file, data_type: string, description: "{{ doc('source_file') }}"}
      - {name: uri, data_type: string, description: "Its address, with environment variables left as they were written."}
      - {name: status, data_type: string, description: "`imported`, `held`, `failed`, `waiting`, `skipped` or `retracted`."}
      - {name: reason, data_type: string, description: "Why the file is not imported, as a code such as `too_many_rejects`. Search this site for a code to find its meaning and its rule."}
      - {name: message, data_type: string, description: "What happened, in words."}
      - {name: delivery_date, data_type: date, description: "Its folder's date, else the UTC date on which it was modified."}
      - {name: delivered_at, data_type: timestamp, description: "When the file counts as delivered, by `file_order`. Deliveries apply in this order."}
      - {name: lines_read, data_type: bigint, description: "The number of its records, which are all accepted, rejected or filtered."}
      - {name: lines_accepted, data_type: bigint, description: "The number of its lines that passed every check."}
      - {name: lines_rejected, data_type: bigint, description: "The number of its lines that are in `rejected_lines`."}
      - {name: lines_filtered, data_type: bigint, description: "The number of its lines that a processor left out, or an erasure blanked."}
      - {name: lines_unmatched, data_type: bigint, description: "Accepted lines of a feed that creates no profiles, whose ids are all unknown."}
      - {name: lines_without_consent, data_type: bigint, description: "The number of accepted lines of people who do not grant what the feed requires, by `required_consent`."}
      - {name: file_id, data_type: bigint, description: "{{ doc('file_id') }}"}
      - {name: run_id, data_type: bigint, description: "The run that landed it, or last found it in another state."}
      - {name: approved_at, data_type: timestamp, description: "When it was approved, if that stands."}
      - {name: retracted_at, data_type: timestamp, description: "When it was retracted, if that stands."}

  - name: rejected_lines
    description: |
      Why a line is missing: one row per problem of a rejected line. A linked row has its own file's name, and its main
      file's id. `value_checks`, `kind_checks`, `pii_checks` and `clean_ids` explain the reasons.
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [file_id, source_file, archive_member, line_number, reason, field, message]}}}]
    columns:
      - {name: feed, data_type: string, description: "{{ doc('feed') }}"}
      - {name: source_file, data_type: string, description: "{{ doc('source_file') }}"}
      - {name: line_number, data_type: bigint, description: "{{ doc('line_number') }}"}
      - {name: reason, data_type: string, description: "{{ doc('reject_reason') }}"}
      - {name: field, data_type: string, description: "{{ doc('faulty_field') }}"}
      - {name: message, data_type: string, description: "{{ doc('reject_message') }}"}
      - {name: line, data_type: string, description: "The text as it was delivered, or `(masked)` under `pii: reject`."}
      - {name: archive_member, data_type: string, description: "{{ doc('archive_member') }}"}
      - {name: file_id, data_type: bigint, description: "{{ doc('file_id') }}"}
      - name: delivered_field
        data_type: string
        description: >
          The sender's name for `field`, or for the id that is missing or invalid. Where several columns fill
          the field, all are named.

  - name: import_warnings
    description: |
      What looks wrong, but stops nothing: one row per file or feed and warning.

      - `id_ignored`: Some ids in the file are blocked, invalid, or have lost their digits.
      - `crowded_id`: An id stands beside more than 10 emails, or ids of one type without `allows_several`. It may be a
        placeholder.
      - `ids_disagree`: Two feeds share 3 or more ids of a type without `allows_several`, and give most of them
        different emails. Each may need a type of its own.
      - `ids_merged`: `shared_ids: merge` gave a profile a second id of a type without `allows_several`.
      - `fix_without_effect`: A `link` has an unknown id, or no line has both ids of an `unlink`. Its `feed` is null.
      - `unused_rule`: No line of the feed has the field that a rule, `updated_at` or `deleted_when` reads. Of several
        renames to one field, one is enough.
      - `fraction_cut`: An `integer` cast lost a fraction.
      - `stray_quotes`: A quoted cell spans lines that would each be a whole row. They were read as one record.
      - `encoding_guessed`: `encoding: auto` chose something other than UTF-8.
      - `link_not_found`: Some lines find no linked row.
      - `link_unused`: Some rows of a linked file belong to no line.
      - `conflicting_values`: The rows of one order disagree on its own fields.
      - `missing_product`: A row of an order has a quantity or a price, but no `product_id`. It is a line all the same.
      - `unknown_total`: An order has no `total`, and its lines give no whole sum.
      - `unknown_sum`: A profile's or group's `sum` is left empty, because its values are in different currencies.
      - `order_in_several_feeds`: Another feed has an order with the same id, profile and `ordered_at`.
      - `unknown_purpose`: No consent line names the feed's `requires_consent`.
      - `reload_needed`: The file was read before a change to the feed's settings for reading, or to its links' files.
      - `too_many_attributes`: Some of the feed's attributes have no column in `profiles`.
      - `unknown_feed`: A feed with landed files has left `feeds.yml`.
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [feed, file_id, warning, message]}}}]
    columns:
      - {name: feed, data_type: string, description: "{{ doc('feed') }}"}
      - {name: source_file, data_type: string, description: "{{ doc('source_file') }}"}
      - {name: warning, data_type: string, description: "The warning, as a code such as `id_ignored`. The table's description lists them."}
      - {name: message, data_type: string, description: "What happened, in words."}
      - {name: line_count, data_type: bigint, description: "The lines that it concerns, if it concerns lines."}
      - {name: file_id, data_type: bigint, description: "{{ doc('file_id') }}"}

  - name: field_stats
    description: One row per file and field of its accepted lines, after the rules. Ids are listed under their type.
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [file_id, field]}}}]
    columns:
      - {name: feed, data_type: string, description: "{{ doc('feed') }}"}
      - {name: source_file, data_type: string, description: "{{ doc('source_file') }}"}
      - {name: field, data_type: string, description: The name after the rules.}
      - {name: filled_count, data_type: bigint, description: The lines in which it has a value.}
      - {name: distinct_count, data_type: bigint, description: "The number of the field's distinct values in the file."}
      - {name: examples, data_type: "string[]", description: "Up to three of the field's values."}
      - {name: file_id, data_type: bigint, description: "{{ doc('file_id') }}"}

  - name: needs_attention
    description: One row per thing that someone should look at. While there is one, a dbt test fails.
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [feed, cause, subject, file_id]}}}]
    columns:
      - {name: feed, data_type: string, description: "{{ doc('feed') }}"}
      - {name: cause, data_type: string, description: "`unlisted_source`, `failed_file`, `held_delivery` or `overdue`."}
      - {name: subject, data_type: string, description: The source or the file.}
      - {name: message, data_type: string, description: "What happened, and the command that resolves it."}
      - {name: file_id, data_type: bigint, description: "{{ doc('file_id') }}"}
