models:
  - name: currency_signs
    description: Which signs an amount may carry, and which currencies each can stand for.
    data_tests: [{one_row_per: {arguments: {columns: [sign]}}}]
    columns:
      - {name: sign, description: "In lower case."}
      - {name: currency, description: "The ISO code with which it fills an empty `currency`. Null if many share it."}
      - {name: currencies, description: "All the codes that do not contradict it."}
