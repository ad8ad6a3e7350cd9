models:
  - name: mixed_sums
    description: When a `sum` is left empty, because its values are in different currencies.
    data_tests: [{one_row_per: {arguments: {columns: [fold_key, field]}}}]

anchors:
  - &ana {fold_key: 00000000-0000-0000-0000-00000000000a}
  - &bo {fold_key: 00000000-0000-0000-0000-00000000000b}

unit_tests:
  - name: one_profiles_sum_may_not_mix_currencies
    model: mixed_sums
    given:
      - input: ref('currency_signs')
        rows: [{sign: €, currencies: EUR}, {sign: $, currencies: USD CAD}, {sign: c$, currencies: CAD NIO}]
      - input: ref('int_summed_marks')
        rows:
          - {<<: *ana, field: mixed, sign: €}
          - {<<: *ana, field: mixed, sign: $}
          - {<<: *ana, field: dollars, sign: $}
          - {<<: *ana, field: dollars, sign: usd, code: USD}
          - {<<: *bo, field: dollars, sign: $}
          - {<<: *bo, field: dollars, sign: c$}
          - {<<: *bo, field: dollars, sign: cad, code: CAD}
    expect:
      rows: [{<<: *ana, field: mixed}]
