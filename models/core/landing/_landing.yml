models:
  - name: landing
    description: |
      Where every path starts: building it lists the sources in feeds.yml, and lands their new files in `raw`. A build
      that does not select it lands nothing. The table has one row: the latest run and its `command`.

      A file that it does not land has one of these reasons in `import_files`. Its feed's settings decide them, and no
      rule.

      - `unreadable`: A file fails, because it could not be fetched, or changed while it was read.
      - `corrupt`: A file fails, because it is cut short, damaged, or not packed as its name says.
      - `wrong_encoding`: A file fails, because it is not text in the feed's `encoding`.
      - `wrong_format`: A file fails, because it is not of the feed's `format`.
      - `bad_header`: A file fails, because its header cannot be read, repeats a name or has too many.
      - `mixed_members`: An archive fails, because its members have different columns. Choose some with `members`.
      - `no_member`: An archive fails, because nothing in it fits `members`.
      - `missing_sheet`: A workbook fails, because it lacks the `sheet`, or its first is empty.
      - `missing_extra`: A file fails, because the library for its format is not installed.
      - `undecryptable`: A file fails, because it cannot be decrypted, or has a password.
      - `too_large`: A file fails, because it unpacks to more than `max_file_gb`, or is past another limit of size.
      - `no_marker`: A file waits for its `ready_marker`.
      - `too_new`: A file waits until it is `min_age_minutes` old.
      - `file_limit`: A file waits, because the run has taken `max_files`.
      - `interrupted`: A part of a snapshot waits, because the run ended before it had landed.
      - `unfinished`: A file waits, because it is still being written.
      - `missing_link`: A file waits for one that it links to.
      - `future_folder`: A file waits, because its folder is dated after tomorrow.
      - `too_old`: A file is skipped, because it is past `max_age_days`.
      - `late_folder`: A file is skipped, because it is past `max_late_days`.
      - `same_file`: A file is skipped, because it has landed from another source of the feed.
      - `pruned`: A file is skipped, because it would replace a version on which `firstparty prune` has relied.
      - `gone`: A file is skipped, because it failed or waited, and has since left its source.
    data_tests: [{one_row_per: {arguments: {columns: [run_id]}}}]

sources:
  - name: raw
    description: What the loaders wrote. It is the only state; every model can be rebuilt from it. Times are UTC.
    tables:
      - name: runs
        description: One row per run of the loaders.
      - name: feeds
        description: >
          One row per feed that was ever declared, with its settings as JSON. `feed_position` is null once it has
          left feeds.yml.
      - name: listings
        description: One row per source of a feed, from the last time that it was listed, with the error if that failed. For a consent feed, `stray_file` is the first there that no feed takes.
      - name: files
        description: >
          The ledger: one row per version of a main file that landed, and one per file that failed, waits or was skipped.
          Versions of one file share `first_version_id`. `stamp` tells from a listing whether the file may have
          changed, and `content_hash` (SHA-256) whether it has.
        columns:
          - {name: place_id, description: "Set on a version that `reload` put in another's place, or that followed one of no bytes."}
          - {name: byte_count, description: "The size of a version that landed, as it was fetched."}
          - {name: landed_as_change, description: "True for new content under a landed name, outside dated folders, while the feed had no `changed_files`."}
          - {name: completes_place_id, description: "For such a version that goes on where an earlier one broke off inside a line: that one's place."}
      - name: decisions
        description: One row per file version and run that approved, retracted or reloaded it, with why a reload failed.
      - name: parts
        description: >
          One row per landed file, member of an archive or sheet, with its header if it is CSV or a sheet.
          `file_id` is null for a linked file.
        columns:
          - {name: header_line, description: "The header as it was written. For Parquet, the types that JSON cannot show, as JSON."}
          - {name: lines_hash, description: "SHA-256 of its records' texts as they landed, each followed by a line feed, without double quotes and with `;`, `|` and tabs as commas. Parts from before format 4 may lack it."}
          - {name: guessed_encoding, description: "What `encoding: auto` chose."}
          - {name: footer_line_number, description: "The line on which a report's footer starts."}
          - {name: stray_quote_line_number, description: "The first line whose quoted cell spans lines that would each be a whole row."}
      - name: links
        description: One row per version of a main file, link, and part of the linked file as it was when that landed.
      - name: lines
        description: >
          One row per record, as it was delivered, with the physical line on which it starts. `cells` is filled for a
          well-formed CSV record that holds a quote. A row of a sheet is written as CSV, and one of Parquet as JSON.
          An erased line is empty. It is a view of `own_lines`, `shared_lines` and `texts`, which are far quicker to read.
      - name: own_lines
        description: The lines that are stored with their text. They are those of incremental feeds and linked files, footers, and what an erasure has changed.
      - name: shared_lines
        description: One row per other line, with the number of its text.
      - name: texts
        description: One row per distinct text of the shared lines of a feed under one header, which make a pool.
      - name: erased_ids
        description: >
          Hashes of the ids of erased people, and of the keys of their rows in shared linked files. `has_owner` is
          whether the id has stood beside a better one.
        columns:
          - {name: id_type, description: "The type of the id. Null for the key of a linked row, and for ids erased before format 4."}
          - {name: person_hash, description: "Shared by the ids of one person."}
          - {name: tied_to_hash, description: "For an id that a later line added: the `key_hash` of the erased id beside which it stood."}
          - {name: file_id, description: "For such an id: the file of that line."}
      - name: erasures
        description: >
          One row per run, file and cause, with the number of lines that were blanked or lost an id, and whether the
          warehouse's file has been written anew since.
      - name: erased_names
        description: One row per file and hash of a segment or order that an erased line named, and so still replaces.
      - name: pruned_parts
        description: >
          One row per text file and time that `firstparty prune` deleted lines of it, with their counts, and the number
          of users of whom a snapshot lost its last line. `is_sealed` is whether results now rest on it as it is.
      - name: pruned_fields
        description: The names and types of the fields of such a file, which count while its feed's rules stay the same.
      - name: export_runs
        description: One row per time that an export was sent, held or failed.
      - name: exports
        description: One row per export that has sent, with its last file's number. Its rows are in the schema `sent_rows`.

  - name: builds
    description: What the plugin knows of earlier builds. No result depends on it.
    tables:
      - name: work_keys
        description: >
          One row per kind of stored work, such as `lines` or `folds`. `key` changes with the SQL, seeds and vars behind
          it, and with a full refresh.
