anchors:
  - &fold {fold_key: 00000000-0000-0000-0000-000000000001, field: a, needs_folding: false}

unit_tests:
  - name: set_replaces_and_an_empty_field_keeps
    model: int_folded_values
    given:
      - input: ref('int_new_fold_values')
        rows:
          - {<<: *fold, step: 1, strategy: set, value: old}
          - {<<: *fold, step: 2, strategy: set, value: new}
          - {<<: *fold, step: 2, strategy: set, value: newer}
          - {<<: *fold, step: 3, strategy: set, value: null}
    expect:
      rows: [{value: new}, {value: newer}]

  - name: set_or_clear_replaces_and_an_empty_field_clears
    model: int_folded_values
    given:
      - input: ref('int_new_fold_values')
        rows:
          - {<<: *fold, field: replaced, step: 1, strategy: set, value: old}
          - {<<: *fold, field: replaced, step: 2, strategy: set_or_clear, value: new}
          - {<<: *fold, field: cleared, step: 1, strategy: set, value: old}
          - {<<: *fold, field: cleared, step: 2, strategy: set_or_clear, value: null}
    expect:
      rows: [{field: replaced, value: new}]

  - name: set_if_empty_applies_only_when_there_are_no_values
    model: int_folded_values
    given:
      - input: ref('int_new_fold_values')
        rows:
          - {<<: *fold, field: held, step: 1, strategy: add, value: first}
          - {<<: *fold, field: held, step: 2, strategy: set_if_empty, value: second}
          - {<<: *fold, field: cleared, step: 1, strategy: set, value: first}
          - {<<: *fold, field: cleared, step: 2, strategy: set_or_clear, value: null}
          - {<<: *fold, field: cleared, step: 3, strategy: set_if_empty, value: second}
          - {<<: *fold, field: cleared, step: 4, strategy: set_if_empty, value: third}
    expect:
      rows: [{field: held, value: first}, {field: cleared, value: second}]

  - name: add_adds_to_the_set
    model: int_folded_values
    given:
      - input: ref('int_new_fold_values')
        rows:
          - {<<: *fold, step: 1, strategy: set, value: x}
          - {<<: *fold, step: 2, strategy: add, value: x}
          - {<<: *fold, step: 2, strategy: add, value: y}
          - {<<: *fold, step: 3, strategy: add, value: null}
    expect:
      rows: [{value: x}, {value: y}]

  - name: sum_is_exact_and_an_integer_while_all_its_numbers_are
    model: int_folded_values
    given:
      - input: ref('int_new_fold_values')
        rows:
          - {<<: *fold, field: whole, step: 1, strategy: set, value: "10"}
          - {<<: *fold, field: whole, step: 1, strategy: set, value: no number}
          - {<<: *fold, field: whole, step: 2, strategy: sum, value: "5"}
          - {<<: *fold, field: whole, step: 2, strategy: sum, value: "5"}
          - {<<: *fold, field: broken, step: 1, strategy: sum, value: "0.1"}
          - {<<: *fold, field: broken, step: 2, strategy: sum, value: "0.2"}
          - {<<: *fold, field: even, step: 1, strategy: sum, value: "0.5"}
          - {<<: *fold, field: even, step: 2, strategy: sum, value: "-0.5"}
    expect:
      rows:
        - {field: whole, value: "20", value_type: integer}
        - {field: broken, value: "0.3", value_type: float}
        - {field: even, value: "0.0", value_type: float}
