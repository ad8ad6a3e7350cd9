models:
  - name: link_limits
    description: |
      When a main file fails because its links would give too many rows.

      - `too_many_links`: A file fails, because its links would give over a million rows, and over 100 times as many as
        were delivered. Mend the link's `keys`.
    data_tests: [{one_row_per: {arguments: {columns: [file_id]}}}]

unit_tests:
  - name: links_may_give_a_million_rows_or_100_times_those_delivered
    model: link_limits
    given:
      - input: ref('int_link_counts')
        rows:
          - {file_id: 1, delivered_rows: 2000, linked_rows: 1000000}
          - {file_id: 2, delivered_rows: 2000, linked_rows: 1000001}
          - {file_id: 3, delivered_rows: 50000, linked_rows: 5000000}
          - {file_id: 4, delivered_rows: 50000, linked_rows: 5000001}
    expect:
      rows: [{file_id: 2}, {file_id: 4}]
