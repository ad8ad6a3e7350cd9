models:
  - name: int_file_versions
    description: One row per version of a file, with its delivery, whether it still counts, and its place in the order.
    data_tests: [{one_row_per: {arguments: {columns: [file_id]}}}]

  - name: int_deliveries
    description: One row per delivery, with the facts on which a hold is decided.
    data_tests: [{one_row_per: {arguments: {columns: [delivery_id]}}}]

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
    description: One row per line of an imported delivery. `apply_order` sorts the lines of all feeds.
    data_tests: [{one_row_per: {arguments: {columns: [apply_order]}}}]
