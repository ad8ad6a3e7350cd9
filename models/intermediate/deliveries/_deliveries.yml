models:
  - name: int_file_versions
    description: One row per version of a file, with its delivery and whether a later version replaced it.
    data_tests: [{one_row_per: {arguments: {columns: [file_id]}}}]

  - name: int_delivery_holds
    description: One row per delivery that may change nothing yet.
    data_tests: [{one_row_per: {arguments: {columns: [delivery_id]}}}]

  - name: int_files
    description: One row per version of a file, with its status and its place in the order in which files apply.
    data_tests: [{one_row_per: {arguments: {columns: [file_id]}}}]

  - name: int_imported_parts
    description: One row per text file of an imported delivery.
    data_tests: [{one_row_per: {arguments: {columns: [part_id]}}}]

  - name: int_imported_records
    description: One row per line of an imported delivery. `apply_order` sorts the lines of all feeds.
    data_tests: [{one_row_per: {arguments: {columns: [apply_order]}}}]
