models:
  - name: casts
    description: What a value of each type becomes, such as which words mean yes and no.
    data_tests: [{one_row_per: {arguments: {columns: [content_key, rule_number, value_position, piece_position]}}}]
    columns:
      - {name: value, description: "What it becomes, as text."}
      - {name: value_type, description: "`string`, `integer`, `float`, `bool`, `date` or `timestamp`."}
      - {name: invalid_text, description: "The text that is not of its type. It rejects the line."}

unit_tests:
  - name: yes_and_no_are_words_in_any_case_or_a_number
    model: casts
    given:
      - input: ref('int_value_readings')
        rows:
          - {name: a, cast_to: bool, value: "YES"}
          - {name: b, cast_to: bool, value: "No"}
          - {name: c, cast_to: bool, value: "2.4", as_double: 2.4}
          - {name: d, cast_to: bool, value: "0", as_double: 0}
    expect:
      rows: [{name: a, value: "true"}, {name: b, value: "false"}, {name: c, value: "true"}, {name: d, value: "false"}]

  - name: value_takes_the_reading_of_its_type_and_without_one_is_invalid_unless_empty
    model: casts
    given:
      - input: ref('int_value_readings')
        rows:
          - {cast_to: string, value: "007"}
          - {cast_to: integer, value: "3.8", as_integer: "3"}
          - {cast_to: number, value: "+5", as_number: "5"}
          - {cast_to: number, value: "5.50", as_number: "5.5"}
          - {cast_to: bool, value: car}
          - {cast_to: date, value: null}
    expect:
      rows:
        - {value: "007", value_type: string, invalid_text: null}
        - {value: "3", value_type: integer, invalid_text: null}
        - {value: "5", value_type: integer, invalid_text: null}
        - {value: "5.5", value_type: float, invalid_text: null}
        - {value: null, value_type: bool, invalid_text: car}
        - {value: null, value_type: date, invalid_text: null}
