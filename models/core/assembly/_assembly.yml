models:
  - name: int_parsed_records
    description: One row per pending line of a feed of orders, or with links, a processor or a rule on where lines stand.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_link_keys
    description: One row per pending row of a linked file, link, and key by which it is found.
    data_tests: [{one_row_per: {arguments: {columns: [link, row_id, link_key]}}}]

  - name: int_link_lookups
    description: One row per pending line, link that leads from it, and key that it looks up.
    data_tests: [{one_row_per: {arguments: {columns: [record_id, link, copy_id, link_key]}}}]

  - name: int_link_reach
    description: One row per pending main file, link, and row from which it follows it, with the rows that this gives.
    data_tests: [{one_row_per: {arguments: {columns: [file_id, parent_id, link]}}}]

  - name: int_link_counts
    description: One row per pending main file with links, with the rows that were delivered and that its links give.
    data_tests: [{one_row_per: {arguments: {columns: [file_id]}}}]

  - name: int_taken_links
    description: One row per pending main file, link, and row from which it does follow it.
    data_tests: [{one_row_per: {arguments: {columns: [file_id, parent_id, link]}}}]

  - name: int_link_steps
    description: One row per pending line, link that leads from it, and row that it finds. The joins of `links` are here.
    data_tests: [{one_row_per: {arguments: {columns: [parent_id, link, copy_id, place]}}}]

  - name: int_linked_rows
    description: One row per pending line of a main file and linked row that it reaches, through any number of links.
    data_tests: [{one_row_per: {arguments: {columns: [record_id, link, places]}}}]

  - name: int_feed_records
    description: >
      One row per pending line of a main file, with its linked fields. Processors read it through `feed_records`.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]
    columns:
      - {name: record_id, description: "{{ doc('record_id') }}"}
      - {name: fields, description: "{{ doc('fields') }}"}

  - name: int_processed_records
    description: One row per row of int_feed_records, as its processor leaves it.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_order_cells
    description: One row per pending line of an `orders` feed, with the fields that other rows of its order may inherit.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_assembled_records
    description: One row per pending record that is more than its own line, with the key of what it now holds.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_new_contents
    description: One row per row of int_new_fields, without the fields. Most checks need no more.
    data_tests: [{one_row_per: {arguments: {columns: [content_key]}}}]

  - name: int_new_fields
    description: One row per distinct record that the rules have not seen, be it a plain line or an assembled one.
    data_tests: [{one_row_per: {arguments: {columns: [content_key]}}}]
    columns:
      - {name: content_key, description: "{{ doc('content_key') }}"}
      - {name: fields, description: "{{ doc('fields') }}"}
