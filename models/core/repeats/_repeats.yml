models:
  - name: int_middle_parts
    description: One row per text file of an imported delivery that lies between two others of a feed that is not incremental.
    data_tests: [{one_row_per: {arguments: {columns: [part_id]}}}]

  - name: int_compared_parts
    description: One row per pair of a middle delivery and one beside it, and text file of the two.
    data_tests: [{one_row_per: {arguments: {columns: [pair_key, part_id]}}}]

  - name: int_differing_lines
    description: >
      One row per pair of deliveries and line of a user who comes, goes, is rejected, or changes an id between them.
      Under `changes`, any change counts.
    data_tests: [{one_row_per: {arguments: {columns: [pair_key, part_id, line_number]}}}]

  - name: int_needed_lines
    description: One row per shared line of an imported delivery that matching or a refresh mode can need.
    data_tests: [{one_row_per: {arguments: {columns: [part_id, line_number]}}}]
    columns:
      - {name: is_repeat, description: "Under `changes`: the delivery before says the same, though its line may be left out."}

  - name: int_needed_records
    description: One row per row of int_records that is stored by itself, or is in int_needed_lines.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_stand_ins
    description: One row per text that may be left out of a middle delivery, with a needed line whose verdict it shares.
    data_tests: [{one_row_per: {arguments: {columns: [text_id]}}}]

  - name: int_left_out_lines
    description: One row per needed, accepted, imported line that is unmatched, or else lacks consent.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_left_out_counts
    description: One row per imported text file with lines that are unmatched or lack consent, with their numbers.
    data_tests: [{one_row_per: {arguments: {columns: [part_id]}}}]

  - name: int_stale_records
    description: One row per stale line, with those of middle deliveries that the rule `stale_lines` is not shown.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]
