models:
  - name: int_stored_ids
    description: One row per id of a person in a stored record. Empty until someone is erased.
    data_tests: [{one_row_per: {arguments: {columns: [stored_key, id_position]}}}]

  - name: int_nearby_ids
    description: One row per id in a stored record that lines or links connect to an erased id.
    data_tests: [{one_row_per: {arguments: {columns: [stored_key, id_position]}}}]

  - name: int_id_hashes
    description: One row per id of a person in each line on which an erasure can depend, with its hashes.
    data_tests: [{one_row_per: {arguments: {columns: [record_id, id_position]}}}]

  - name: int_recorded_ids
    description: One row per entry of `raw.erased_ids` that counts, and per id that is erased under a former spelling.
    data_tests:
      - one_row_per:
          arguments: {columns: [key_hash, text_hash, has_owner, id_type, person_hash, tied_to_hash, file_id]}

  - name: int_erased_joins
    description: One row per id and best id beside it that matching across systems would join to an erased person.
    data_tests: [{one_row_per: {arguments: {columns: [key_hash, linked_hash]}}}]

  - name: int_erased_ids
    description: One row per id of an erased person, on record or tied to them by a line.
    data_tests: [{one_row_per: {arguments: {columns: [key_hash]}}}]

  - name: int_erased_id_lines
    description: One row per line that has an erased id among its ids, with whether it is the erased person's.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_suspect_lines
    description: One row per landed line to search for erased ids, with how far it is suspected.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_id_mentions
    description: One row per landed line and text in it that is an erased id. Empty once int_erasures is built.
    data_tests: [{one_row_per: {arguments: {columns: [record_id, text]}}}]

  - name: int_erased_order_lines
    description: One row per line without a person's id of an order that is an erased person's alone.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_erased_lines
    description: One row per line that is an erased person's, or is taken to be.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_erased_rows
    description: One row per linked row that goes with an erased person.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_erasures
    description: One row per landed line that this build blanks, or takes an id out of. Building it does so.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_erased_links
    description: One row per pair of ids that the rule `id_links` would link, had nobody been erased.
    data_tests: [{one_row_per: {arguments: {columns: [key_hash, linked_hash]}}}]

  - name: int_link_ids
    description: One row per key of a pending linked row that is an id, and hash that it may be erased under.
    data_tests: [{one_row_per: {arguments: {columns: [feed, link, link_key, id_hash]}}}]
