anchors:
  - &formats
    macros:
      date_formats_in_use: ["yyyy/MM/dd hh:mm", "d MMM yy h:mm a", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"]
      currency_signs_in_use: [R$]
  - &feeds
    input: ref('stg_feeds')
    rows:
      - {feed: crm, decimal_separator: ".", timezone: UTC}
      - {feed: de, decimal_separator: ",", thousands_separator: ".", timezone: Europe/Berlin}
      - {feed: fr, decimal_separator: ",", thousands_separator: "\u00a0", timezone: UTC}
  - &rules {input: ref('stg_field_rules'), rows: []}
  - &lines {input: ref('int_new_contents'), rows: []}
  - &parts {input: ref('int_pending_parts'), rows: []}
  - &signs {input: ref('currency_signs'), rows: []}
  - &text {feed: crm, value_type: string}
  - &money {<<: *text, cast_to: amount, may_have_currency: true}

unit_tests:
  - name: integers_are_cut_toward_zero
    model: int_value_readings
    overrides: *formats
    given:
      - *feeds
      - *rules
      - *lines
      - *parts
      - *signs
      - input: ref('field_types')
        rows:
          - {<<: *text, name: a, cast_to: integer, value: "3.8"}
          - {<<: *text, name: b, cast_to: integer, value: "-3.8"}
          - {<<: *text, name: c, cast_to: integer, value: "2.9999999999999996"}
          - {<<: *text, name: d, cast_to: integer, value: "-.5"}
          - {<<: *text, name: e, cast_to: integer, value: "1.25E1"}
          - {<<: *text, name: f, cast_to: float, value: "0"}
    expect:
      rows:
        - {name: a, as_integer: "3", as_float: null}
        - {name: b, as_integer: "-3", as_float: null}
        - {name: c, as_integer: "2", as_float: null}
        - {name: d, as_integer: "0", as_float: null}
        - {name: e, as_integer: "12", as_float: null}
        - {name: f, as_integer: null, as_float: "0.0"}

  - name: text_that_only_looks_like_a_number_or_a_time_has_no_reading
    model: int_value_readings
    overrides: *formats
    given:
      - *feeds
      - *rules
      - *lines
      - *parts
      - *signs
      - input: ref('field_types')
        rows:
          - {<<: *text, cast_to: integer, value: "0x10"}
          - {<<: *text, cast_to: integer, value: "1_000"}
          - {<<: *text, cast_to: integer, value: "false"}
          - {<<: *text, cast_to: float, value: nan}
          - {<<: *text, cast_to: float, value: "1e999"}
          - {<<: *text, cast_to: timestamp, value: epoch}
          - {<<: *text, cast_to: timestamp, value: "21/01/21 14:25", date_format: "yyyy/MM/dd hh:mm"}
          - {<<: *text, cast_to: timestamp, value: "2026-03-01T12:00+99:00"}
          - {<<: *text, cast_to: timestamp, value: "0001-01-01T00:00+01:00"}
          - {<<: *text, cast_to: date, value: "0000-01-01"}
          - {<<: *text, cast_to: amount, value: $5}
          - {<<: *text, cast_to: number, is_summed: true, value: "1e18"}
    expect:
      rows:
        [
          &none {as_double: null, as_integer: null, as_float: null, as_number: null, as_amount: null, as_date: null, as_timestamp: null},
          *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none,
        ]

  - name: numbers_follow_the_feeds_separators_and_are_never_guessed
    model: int_value_readings
    overrides: *formats
    given:
      - *feeds
      - *rules
      - *lines
      - *parts
      - *signs
      - input: ref('field_types')
        rows:
          - {<<: *text, name: a, feed: de, cast_to: float, value: "1.234,50"}
          - {<<: *text, name: b, feed: de, cast_to: float, value: "1.5"}
          - {<<: *text, name: c, feed: de, cast_to: float, value: "1.5", value_type: float}
          - {<<: *text, name: d, cast_to: float, value: "1,234"}
          - {<<: *text, name: e, feed: fr, cast_to: float, value: "1\u202f234 567,5"}
    expect:
      rows:
        - {name: a, as_float: "1234.5"}
        - {name: b, as_float: null}
        - {name: c, as_float: "1.5"}
        - {name: d, as_float: null}
        - {name: e, as_float: "1234567.5"}

  - name: date_without_a_format_is_read_only_if_it_can_mean_one_day
    model: int_value_readings
    overrides: *formats
    given:
      - *feeds
      - *rules
      - *lines
      - *parts
      - *signs
      - input: ref('field_types')
        rows:
          - {<<: *text, name: a, cast_to: date, value: "2021/2/3"}
          - {<<: *text, name: b, cast_to: date, value: "03-FEB-2021"}
          - {<<: *text, name: c, cast_to: date, value: "February 3, 2021"}
          - {<<: *text, name: d, cast_to: timestamp, value: "2021.02.03 9:05 +01:00"}
          - {<<: *text, name: e, cast_to: date, value: "03/02/2021"}
          - {<<: *text, name: f, cast_to: date, value: "3 Feb 21"}
    expect:
      rows:
        - {name: a, as_date: "2021-02-03", as_timestamp: null}
        - {name: b, as_date: "2021-02-03", as_timestamp: null}
        - {name: c, as_date: "2021-02-03", as_timestamp: null}
        - {name: d, as_date: null, as_timestamp: "2021-02-03T08:05:00Z"}
        - {name: e, as_date: null, as_timestamp: null}
        - {name: f, as_date: null, as_timestamp: null}

  - name: dates_are_read_in_java_letters_and_times_end_in_utc
    model: int_value_readings
    overrides: *formats
    given:
      - *feeds
      - *rules
      - *lines
      - *parts
      - *signs
      - input: ref('field_types')
        rows:
          - {<<: *text, name: a, cast_to: timestamp, value: "2021/01/21 14:25", date_format: "yyyy/MM/dd hh:mm"}
          - {<<: *text, name: b, cast_to: timestamp, value: "3 Feb 21 2:05 PM", date_format: d MMM yy h:mm a}
          - <<: *text
            name: c
            cast_to: timestamp
            value: "2021-01-21T14:25:00.250+01:00"
            date_format: "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"
          - {<<: *text, name: d, feed: de, cast_to: timestamp, value: "2026-07-01 12:00"}
          - {<<: *text, name: e, feed: de, cast_to: timestamp, value: "2026-07-01T12:00:00Z"}
          - {<<: *text, name: f, cast_to: date, value: "2026-03-01T23:30:00-05:00"}
    expect:
      rows:
        - {name: a, as_date: null, as_timestamp: "2021-01-21T14:25:00Z"}
        - {name: b, as_date: null, as_timestamp: "2021-02-03T14:05:00Z"}
        - {name: c, as_date: null, as_timestamp: "2021-01-21T13:25:00.25Z"}
        - {name: d, as_date: null, as_timestamp: "2026-07-01T10:00:00Z"}
        - {name: e, as_date: null, as_timestamp: "2026-07-01T12:00:00Z"}
        - {name: f, as_date: "2026-03-01", as_timestamp: null}

  - name: money_may_carry_a_currency_sign_or_code
    model: int_value_readings
    overrides: *formats
    given:
      - *feeds
      - *rules
      - *lines
      - *parts
      - *signs
      - input: ref('field_types')
        rows:
          - {<<: *money, name: a, value: USD 178.00}
          - {<<: *money, name: b, value: -$5}
          - {<<: *money, name: c, value: 2.5 eur}
          - {<<: *money, name: d, value: R$ -3}
          - {<<: *money, name: e, value: 12 pcs}
          - {<<: *money, name: f, value: 50¢}
    expect:
      rows:
        - {name: a, as_amount: "178.000000"}
        - {name: b, as_amount: "-5.000000"}
        - {name: c, as_amount: "2.500000"}
        - {name: d, as_amount: "-3.000000"}
        - {name: e, as_amount: null}
        - {name: f, as_amount: null}
