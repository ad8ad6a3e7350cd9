models:
  - name: int_records_in_force
    description: One row per line in force, with its profile.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_fold_steps
    description: One row per record of a profile or group that has several, or a sum, in the order of applying.
    data_tests: [{one_row_per: {arguments: {columns: [profile_key, step]}}}]

  - name: int_new_fold_values
    description: One row per value of each step of a fold that no build has done yet.
    data_tests: [{one_row_per: {arguments: {columns: [fold_key, step, value_position]}}}]

  - name: int_summed_marks
    description: One row per field of a new fold, and currency sign or code in the values that it adds up.
    data_tests: [{one_row_per: {arguments: {columns: [fold_key, field, sign]}}}]

  - name: int_unknown_sums
    description: One row per profile or group and field whose sum is left empty.
    data_tests: [{one_row_per: {arguments: {columns: [profile_key, field]}}}]

  - name: int_folds
    description: One row per fold in use, with the attribute values that it leaves.
    data_tests: [{one_row_per: {arguments: {columns: [fold_key]}}}]

  - name: int_profile_fields
    description: One row per profile or group that has attributes, with their values.
    data_tests: [{one_row_per: {arguments: {columns: [profile_key]}}}]
    columns:
      - {name: fields, description: "{{ doc('fields') }}"}

  - name: int_attributes
    description: One row per kind of feed and field that it has delivered, with its spelling and type.
    data_tests: [{one_row_per: {arguments: {columns: [kind, field]}}}]

  - name: int_profile_columns
    description: One row per attribute column of `profiles`, with its name and type.
    data_tests: [{one_row_per: {arguments: {columns: [column_name]}}}]

  - name: int_profile_keys
    description: One row per profile or group that has records, with the key of its only content or of its fold.
    data_tests: [{one_row_per: {arguments: {columns: [profile_key]}}}]

  - name: int_profile_ids
    description: One row per listed profile, with the id that it shows of each type.
    data_tests: [{one_row_per: {arguments: {columns: [profile_key]}}}]

  - name: int_profile_versions
    description: One row per listed profile, with a key that changes whenever its row of `profiles` may.
    data_tests: [{one_row_per: {arguments: {columns: [profile_key]}}}]

  - name: int_changed_profiles
    description: One row per listed profile whose row of `profiles` no build has stored yet.
    data_tests: [{one_row_per: {arguments: {columns: [profile_key]}}}]

  - name: int_profile_rows
    description: One row per listed profile, as `profiles` shows it, stored under its key in `int_profile_versions`.
    data_tests: [{one_row_per: {arguments: {columns: [profile_id]}}}]

  - name: int_user_attributes
    description: One row per attribute of users that has been delivered, or that a seed names.
    data_tests: [{one_row_per: {arguments: {columns: [field]}}}]
