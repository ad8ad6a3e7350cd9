models:
  - name: casts
    description: What a value of each type becomes, such as which words mean yes and no.
    data_tests: [{one_row_per: {arguments: {columns: [content_key, rule_number, value_position, piece_position]}}}]
    columns:
      - {name: value, description: "What it becomes, as text."}
      - {name: value_type, description: "`string`, `integer`, `float`, `bool`, `date` or `timestamp`."}
      - {name: invalid_text, description: "The text that is not of its type. It rejects the line."}
      - {name: doubt, description: "Why a text that fits is invalid, such as `lost_digits`. `value_checks` has the messages."}
      - {name: is_opposite, description: "Whether `value` is the delivered yes or no turned round."}
      - {name: is_fraction_cut, description: "Whether an `integer` cast lost something."}

anchors:
  - &no_currencies {input: ref('line_currencies'), rows: []}
  - &opposite {cast_to: bool, is_opposite: true}
  - &born {cast_to: date, value: x, delivery_date: 2026-03-01}
  - &changed {cast_to: timestamp, value: x, as_timestamp: read, field: changed_at, landed_at: "2026-03-01 12:00:00"}

unit_tests:
  - name: yes_and_no_are_words_in_any_case_or_a_number
    model: casts
    given:
      - *no_currencies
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
      - *no_currencies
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

  - name: answers_are_also_letters_and_the_words_of_mail_tools
    model: casts
    given:
      - *no_currencies
      - input: ref('int_value_readings')
        rows:
          - {name: a, cast_to: bool, value: "Y", as_word: "y"}
          - {name: b, cast_to: bool, value: f, as_word: f}
          - {name: c, cast_to: bool, value: Opted In, as_word: optedin}
          - {name: d, cast_to: bool, value: OPTED_OUT, as_word: optedout}
    expect:
      rows: [{name: a, value: "true"}, {name: b, value: "false"}, {name: c, value: "true"}, {name: d, value: "false"}]

  - name: opposite_turns_an_answer_round_but_makes_no_grant_of_a_refusal_in_words
    model: casts
    given:
      - *no_currencies
      - input: ref('int_value_readings')
        rows:
          - {<<: *opposite, name: a, value: "TRUE"}
          - {<<: *opposite, name: b, value: "0", as_double: 0}
          - {<<: *opposite, name: c, value: "N", as_word: "n"}
          - {<<: *opposite, name: d, value: opted out, as_word: optedout}
          - {<<: *opposite, name: e, value: null}
    expect:
      rows:
        - {name: a, value: "false", value_type: bool, invalid_text: null}
        - {name: b, value: "true", value_type: bool, invalid_text: null}
        - {name: c, value: "true", value_type: bool, invalid_text: null}
        - {name: d, value: null, value_type: bool, invalid_text: opted out}
        - {name: e, value: null, value_type: bool, invalid_text: null}

  - name: time_that_cannot_have_come_yet_is_invalid
    model: casts
    given:
      - *no_currencies
      - input: ref('int_value_readings')
        rows:
          - {<<: *born, name: a, as_date: "2027-03-01", has_open_century: true}
          - {<<: *born, name: b, as_date: "2027-03-02", has_open_century: true}
          - {<<: *born, name: c, as_date: "2027-03-02", has_open_century: false}
          - {<<: *changed, name: d, kind: consent, utc_time: "2026-03-02 12:00:00"}
          - {<<: *changed, name: e, kind: consent, utc_time: "2026-03-02 12:00:01"}
          - {<<: *changed, name: f, kind: users, utc_time: "2026-03-02 12:00:01"}
    expect:
      rows:
        - {name: a, value: "2027-03-01", doubt: null}
        - {name: b, value: null, doubt: open_century}
        - {name: c, value: "2027-03-02", doubt: null}
        - {name: d, value: read, doubt: null}
        - {name: e, value: null, doubt: future_time}
        - {name: f, value: read, doubt: null}

  - name: id_with_lost_digits_is_invalid_but_a_persons_is_passed_on_and_a_cut_fraction_is_told
    model: casts
    given:
      - *no_currencies
      - input: ref('int_value_readings')
        rows:
          - {cast_to: id, value: "7E+12", has_lost_digits: true}
          - {cast_to: integer, value: "7E+12", has_lost_digits: true}
          - {cast_to: integer, value: "3.8", as_integer: "3", as_double: 3.8}
          - {cast_to: integer, value: "4.0", as_integer: "4", as_double: 4}
    expect:
      rows:
        - {value: null, doubt: lost_digits, is_fraction_cut: false}
        - {value: "7E+12", doubt: null, is_fraction_cut: false}
        - {value: "3", doubt: null, is_fraction_cut: true}
        - {value: "4", doubt: null, is_fraction_cut: false}

  - name: currency_is_in_capitals_and_may_come_from_an_amount
    model: casts
    given:
      - {input: ref('line_currencies'), rows: [{filled_currency: EUR}, {filled_currency: null}]}
      - {input: ref('int_value_readings'), rows: [{field: currency, cast_to: currency, value: usd}]}
    expect:
      rows: [{field: currency, value: USD, value_type: string}, {field: currency, value: EUR, value_type: string}]

  - name: id_may_not_lose_a_fraction
    model: casts
    given:
      - *no_currencies
      - input: ref('int_value_readings')
        rows:
          - {is_id: true, cast_to: integer, value: "77.5", as_double: 77.5, as_integer: "77"}
          - {is_id: true, cast_to: integer, value: "077", as_double: 77, as_integer: "77"}
    expect:
      rows: [{value: null, doubt: cut_id}, {value: "77", doubt: null}]

  - name: currency_that_is_written_as_its_sign_becomes_its_code
    model: casts
    given:
      - *no_currencies
      - input: ref('int_value_readings')
        rows: [{cast_to: currency, value: €, as_currency: EUR}, {cast_to: currency, value: chf}]
    expect:
      rows: [{value: EUR}, {value: CHF}]
