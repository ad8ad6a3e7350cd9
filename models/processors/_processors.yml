models:
  - name: newsletter_cleaned
    description: One row per newsletter sign-up that is not the shop's own test, with its address hashed.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]
