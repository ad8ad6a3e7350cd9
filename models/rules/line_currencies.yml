models:
  - name: line_currencies
    description: When an amount's sign or code fills the `currency` of an order or product, and when it contradicts it.
    data_tests: [{one_row_per: {arguments: {columns: [content_key]}}}]
    columns:
      - {name: filled_currency, description: "What the line gets, if it names no currency itself."}
      - {name: contradicting_field, description: "A field whose currency is not that of the others."}
      - {name: contradiction, description: "The message that rejects the line."}

anchors:
  - &one 00000000-0000-0000-0000-000000000001
  - &two 00000000-0000-0000-0000-000000000002
  - &three 00000000-0000-0000-0000-000000000003
  - &total {name: total, value: x, is_stated: false}
  - &stated {name: currency, value: x, is_stated: true}
  - &signs
    input: ref('currency_signs')
    rows: [{sign: €, currency: EUR, currencies: EUR}, {sign: $, currencies: USD CAD}]

unit_tests:
  - name: code_or_sign_of_one_currency_fills_an_empty_currency
    model: line_currencies
    given:
      - *signs
      - input: ref('int_currency_marks')
        rows:
          - {<<: *total, content_key: *one, sign: €}
          - {<<: *total, content_key: *two, sign: $}
          - {<<: *total, content_key: *three, sign: $}
          - {<<: *total, content_key: *three, sign: cad, code: CAD}
    expect:
      rows:
        - {content_key: *one, filled_currency: EUR, contradicting_field: null}
        - {content_key: *two, filled_currency: null, contradicting_field: null}
        - {content_key: *three, filled_currency: CAD, contradicting_field: null}

  - name: amount_may_contradict_neither_the_currency_nor_another_amount
    model: line_currencies
    given:
      - *signs
      - input: ref('int_currency_marks')
        rows:
          - {<<: *stated, content_key: *one, sign: eur, code: EUR}
          - {<<: *total, content_key: *one, sign: $}
          - {<<: *stated, content_key: *two, sign: cad, code: CAD}
          - {<<: *total, content_key: *two, sign: $}
          - {<<: *total, content_key: *three, sign: €}
          - {<<: *total, content_key: *three, sign: $, name: unit_price}
    expect:
      rows:
        - {content_key: *one, filled_currency: null, contradicting_field: total}
        - {content_key: *two, filled_currency: null, contradicting_field: null}
        - {content_key: *three, filled_currency: null, contradicting_field: unit_price}
