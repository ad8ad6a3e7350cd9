models:
  - name: int_consent_answers
    description: One row per purpose and profile or device, with the answer that stands.
    data_tests: [{one_row_per: {arguments: {columns: [profile_key, device_id, purpose]}}}]

  - name: int_withheld_records
    description: One row per accepted, imported line that lacks consent, and one if it has expired.
    data_tests: [{one_row_per: {arguments: {columns: [record_id, reason]}}}]
