models:
  - name: value_mapping
    description: How a value finds its row in seeds/value_mappings.csv.
    data_tests: [{one_row_per: {arguments: {columns: [content_key, rule_number, value_position, piece_position]}}}]
    columns:
      - {name: value, description: "What it is after the mapping. Null is empty."}
      - {name: value_type, description: "`string` if it was mapped, else as delivered."}

anchors:
  - &piece {feed: crm, mapping: tiers, compared_type: string, delivered_type: string}

unit_tests:
  - name: value_is_mapped_exactly_and_by_type_and_any_other_stays
    model: value_mapping
    given:
      - input: ref('int_split_values')
        rows:
          - {<<: *piece, compared_value: "1"}
          - {<<: *piece, compared_value: "1.0", compared_type: number, delivered_type: integer}
          - {<<: *piece, compared_value: G}
          - {<<: *piece, compared_value: g, delivered_value: g}
      - input: ref('stg_value_mappings')
        rows:
          - {feed: crm, mapping: tiers, from_type: string, from_value: "1", to_value: from text}
          - {feed: crm, mapping: tiers, from_type: number, from_value: "1.0", to_value: from a number}
          - {feed: crm, mapping: tiers, from_type: string, from_value: G, to_value: gold}
    expect:
      rows: [{value: from text}, {value: from a number}, {value: gold}, {value: g}]

  - name: answer_is_mapped_in_any_letter_case_unless_a_row_fits_exactly
    model: value_mapping
    given:
      - input: ref('int_split_values')
        rows:
          - {<<: *piece, compared_value: "TRUE", in_lower_case: "true"}
          - {<<: *piece, compared_value: "true", in_lower_case: "true", compared_type: bool, delivered_type: bool}
          - {<<: *piece, compared_value: "True", in_lower_case: "true"}
      - input: ref('stg_value_mappings')
        rows:
          - {feed: crm, mapping: tiers, from_type: any_case, from_value: "true", to_value: any}
          - {feed: crm, mapping: tiers, from_type: string, from_value: "True", to_value: exact}
    expect:
      rows: [{value: any, value_type: string}, {value: any, value_type: string}, {value: exact, value_type: string}]
