models:
  - name: merge_strategies
    description: |
      Which of a profile's values each `strategy` keeps, and which it adds up.

      - `set`: The strategy by which new values replace those held. An empty field keeps them.
      - `set_or_clear`: The strategy by which new values replace those held, and an empty field clears them.
      - `set_if_empty`: The strategy by which new values count only if none are held.
      - `add`: The strategy by which new values join those held.
      - `sum`: The strategy by which new numbers are added to those held.
    data_tests: [{one_row_per: {arguments: {columns: [fold_key, step, value_position]}}}]
    columns:
      - {name: step, description: "The line's place among those of the profile."}
      - {name: is_summed, description: "Whether it goes into the sum."}
      - {name: is_settled, description: "Whether one line alone gives the values, so that none can repeat."}

anchors:
  - &fold {fold_key: 00000000-0000-0000-0000-000000000001, field: a, needs_folding: false}

unit_tests:
  - name: set_replaces_and_an_empty_field_keeps
    model: merge_strategies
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
    model: merge_strategies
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
    model: merge_strategies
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
    model: merge_strategies
    given:
      - input: ref('int_new_fold_values')
        rows:
          - {<<: *fold, step: 1, strategy: set, value: x}
          - {<<: *fold, step: 2, strategy: add, value: x}
          - {<<: *fold, step: 2, strategy: add, value: y}
          - {<<: *fold, step: 3, strategy: add, value: null}
    expect:
      rows: [{value: x, step: 1}, {value: x, step: 2}, {value: y, step: 2}]

  - name: sum_takes_in_what_was_held_and_not_what_is_added_later
    model: merge_strategies
    given:
      - input: ref('int_new_fold_values')
        rows:
          - {<<: *fold, step: 1, strategy: set, value: "10"}
          - {<<: *fold, step: 2, strategy: sum, value: "5"}
          - {<<: *fold, step: 3, strategy: add, value: "1"}
    expect:
      rows: [{value: "10", is_summed: true}, {value: "5", is_summed: true}, {value: "1", is_summed: false}]
