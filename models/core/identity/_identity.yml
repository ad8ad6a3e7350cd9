models:
  - name: int_id_sightings
    description: One row per id of an accepted, imported line, whether or not the line is still in force.
    data_tests: [{one_row_per: {arguments: {columns: [record_id, id_position]}}}]

  - name: int_known_ids
    description: One row per id that a feed which creates profiles has delivered.
    data_tests: [{one_row_per: {arguments: {columns: [id_key]}}}]

  - name: int_stitched_ids
    description: One row per id that takes its profile from a linked id that landed earlier.
    data_tests: [{one_row_per: {arguments: {columns: [id_key]}}}]

  - name: int_ids
    description: One row per known id, with its profile.
    data_tests: [{one_row_per: {arguments: {columns: [id_key]}}}]

  - name: int_looked_up_records
    description: One row per accepted line of a feed that creates no profiles, with the profile it finds.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_device_matches
    description: One row per id of an accepted line of a `user_matches` feed, with its device and time.
    data_tests: [{one_row_per: {arguments: {columns: [record_id, id_type, id_value]}}}]
