models:
  - name: explained_lines
    description: One row per landed line of a person, with what became of it. `firstparty explain` reads it.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: explained_values
    description: One row per value of a line of a `users` feed, with its strategy and whether it counts in the profile.
    data_tests: [{one_row_per: {arguments: {columns: [record_id, value_position]}}}]

  - name: explained_columns
    description: One row per column of a result table, and feed and field that fill it. `firstparty lineage` reads it.
    data_tests: [{one_row_per: {arguments: {columns: [table_name, column_name, feed, field]}}}]

  - name: person_ids
    description: >
      One row per id of the person whose id was typed to `firstparty explain` or `erase`. Else it is empty.
    data_tests: [{one_row_per: {arguments: {columns: [id_key]}}}]
