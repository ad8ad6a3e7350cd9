models:
  - name: field_types
    description: >
      Which type a value must have: its kind's, its rule's, or a number if it is summed.
    data_tests: [{one_row_per: {arguments: {columns: [content_key, rule_number, value_position, piece_position]}}}]
    columns:
      - {name: cast_to, description: "The type. Null leaves the value as it is."}
      - {name: date_format, description: "Its rule's, else its feed's."}
      - {name: may_have_currency, description: "Whether a currency sign or code is dropped before it is read."}
      - {name: is_opposite, description: "Whether a yes becomes a no, and a no a yes."}

anchors:
  - &value {feed: shop, is_kept: true, value_type: string}

unit_tests:
  - name: kinds_type_comes_before_the_rules_and_a_sum_or_an_answer_has_its_own
    model: field_types
    given:
      - {input: ref('int_event_fields'), rows: []}
      - {input: ref('stg_value_settings'), rows: [{feed: shop, kind: orders}, {feed: optins, kind: consent}]}
      - input: ref('int_field_settings')
        rows:
          - {feed: shop, field: total, own_type: money}
          - {feed: shop, field: points, strategy: sum}
          - {feed: optins, field: email, is_id: true}
      - input: ref('value_mapping')
        rows:
          - {<<: *value, field: total, rule_cast: float}
          - {<<: *value, field: points}
          - {<<: *value, field: age, rule_cast: integer}
          - {<<: *value, field: city}
          - {<<: *value, feed: optins, field: newsletter}
          - {<<: *value, feed: optins, field: email}
    expect:
      rows:
        - {field: total, cast_to: amount}
        - {field: points, cast_to: number}
        - {field: age, cast_to: integer}
        - {field: city, cast_to: null}
        - {field: newsletter, cast_to: bool}
        - {field: email, cast_to: null}

  - name: money_and_sums_may_carry_a_currency_and_an_opposite_is_a_bool
    model: field_types
    given:
      - {input: ref('int_event_fields'), rows: []}
      - {input: ref('stg_value_settings'), rows: [{feed: shop, kind: users}, {feed: optins, kind: consent}]}
      - input: ref('int_field_settings')
        rows: [{feed: shop, field: total, own_type: money}, {feed: shop, field: spent, strategy: sum}]
      - input: ref('value_mapping')
        rows:
          - {<<: *value, field: total}
          - {<<: *value, field: spent}
          - {<<: *value, field: inactive, rule_cast: opposite}
          - {<<: *value, feed: optins, field: do_not_mail, rule_cast: opposite}
    expect:
      rows:
        - {field: total, cast_to: amount, may_have_currency: true, is_opposite: false}
        - {field: spent, cast_to: number, may_have_currency: true, is_opposite: false}
        - {field: inactive, cast_to: bool, may_have_currency: false, is_opposite: true}
        - {field: do_not_mail, cast_to: bool, may_have_currency: false, is_opposite: true}

  - name: error_in_a_cell_is_left_out_where_that_changes_nothing_else
    model: field_types
    given:
      - {input: ref('int_event_fields'), rows: []}
      - {input: ref('int_field_settings'), rows: [{feed: shop, field: total, own_type: money}]}
      - input: ref('stg_value_settings')
        rows:
          - {feed: crm, kind: users, mode: incremental}
          - {feed: members, kind: users, mode: snapshot}
          - {feed: shop, kind: orders, mode: incremental}
      - input: ref('value_mapping')
        rows:
          - &error {feed: shop, field: total, is_kept: true, value_type: cell_error, value: "#N/A"}
          - {<<: *error, field: colour}
          - {<<: *error, feed: members, is_kept: false}
          - {<<: *error, feed: crm}
          - {<<: *error, feed: members}
    expect:
      rows: [{feed: shop}, {feed: members}]
