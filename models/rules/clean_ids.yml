models:
  - name: clean_ids
    description: How an id is spelled before it is checked and matched, in a line or typed to a command.
    columns:
      - {name: value, description: "As it came, trimmed."}
      - {name: id_value, description: "As it is matched. Null or empty passes it over."}

unit_tests:
  - name: id_is_in_lower_case_only_where_its_type_says_so
    model: clean_ids
    given:
      - input: ref('int_delivered_ids')
        rows:
          - {value: Ana@Example.com, in_lower_case: ana@example.com, is_lower_cased: true}
          - {value: Ab, in_lower_case: ab, is_lower_cased: false}
    expect:
      rows: [{id_value: ana@example.com}, {id_value: Ab}]
