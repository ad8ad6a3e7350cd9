models:
  - name: int_file_versions
    description: One row per version of a file, with its delivery, whether it still counts, and its place in the order.
    data_tests: [{one_row_per: {arguments: {columns: [file_id]}}}]

  - name: int_checked_files
    description: One row per row of int_file_versions, where a file whose links would give too many rows has failed.
    data_tests: [{one_row_per: {arguments: {columns: [file_id]}}}]

  - name: int_delivery_keys
    description: One row per text file of a standing delivery of a feed that is not incremental, with a key of all that the delivery holds.
    data_tests: [{one_row_per: {arguments: {columns: [part_id]}}}]

  - name: int_snapshot_sizes
    description: One row per standing snapshot, with its number of users.
    data_tests: [{one_row_per: {arguments: {columns: [delivery_key]}}}]

  - name: int_deliveries
    description: One row per delivery, with the facts on which a hold is decided.
    data_tests: [{one_row_per: {arguments: {columns: [delivery_id]}}}]

  - name: int_id_columns
    description: One row per CSV file whose header gives one of its feed's ids, with whether it gives the best one.
    data_tests: [{one_row_per: {arguments: {columns: [file_id]}}}]

  - name: int_file_purposes
    description: One row per standing consent file, purpose, and delivered field that gives it, with their words.
    data_tests: [{one_row_per: {arguments: {columns: [file_id, field, source_field]}}}]

  - name: int_file_texts
    description: >
      One row per standing file of an incremental feed and hash of its content: of its bytes, and of each text file's
      lines and header, with those of its paired files.
    data_tests: [{one_row_per: {arguments: {columns: [feed, text, copy_number]}}}]

  - name: int_landed_order_rows
    description: One row per accepted line of a standing file of an `orders` feed, with what the holds compare.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_reused_order_ids
    description: One row per delivery and earlier one that has one of its order ids with another best id and time.
    data_tests: [{one_row_per: {arguments: {columns: [delivery_id, earlier_delivery_id]}}}]

  - name: int_files
    description: One row per version of a file, with what became of it.
    data_tests: [{one_row_per: {arguments: {columns: [file_id]}}}]

  - name: int_troubled_files
    description: One row per failed or held file that still matters, with the words that name it in a command.
    data_tests: [{one_row_per: {arguments: {columns: [file_id]}}}]

  - name: int_outdated_readings
    description: One row per file that was read with other settings than its feed has now.
    data_tests: [{one_row_per: {arguments: {columns: [file_id]}}}]

  - name: int_imported_parts
    description: One row per text file of an imported delivery.
    data_tests: [{one_row_per: {arguments: {columns: [part_id]}}}]

  - name: int_imported_records
    description: One row per needed line of an imported delivery. `apply_order` sorts the lines of all feeds.
    data_tests: [{one_row_per: {arguments: {columns: [apply_order]}}}]
