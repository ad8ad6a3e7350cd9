anchors:
  - &formats
    macros: {date_formats_in_use: ["yyyy/MM/dd hh:mm", "d MMM yy h:mm a", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"]}
  - &feeds
    input: ref('int_feed_plans')
    rows:
      - {feed: crm, decimal_separator: ".", timezone: UTC}
      - {feed: de, decimal_separator: ",", thousands_separator: ".", timezone: Europe/Berlin}
      - {feed: fr, decimal_separator: ",", thousands_separator: "\u00a0", timezone: UTC}
  - &settings
    input: ref('int_field_settings')
    rows:
      - {feed: crm, field: points, strategy: sum}
      - {feed: crm, field: txn_price, own_type: amount}
      - {feed: crm, field: total, own_type: money}
  - &rules {input: ref('stg_field_rules'), rows: []}
  - &specs {input: ref('int_event_fields'), rows: []}
  - &text {feed: crm, value_type: string, is_kept: true}

unit_tests:
  - name: integers_are_cut_toward_zero_and_booleans_read_in_any_case
    model: int_cast_values
    overrides: *formats
    given:
      - *feeds
      - *settings
      - *rules
      - *specs
      - input: ref('int_mapped_values')
        rows:
          - {<<: *text, name: a, cast_to: integer, value: "3.8"}
          - {<<: *text, name: b, cast_to: integer, value: "-3.8"}
          - {<<: *text, name: c, cast_to: float, value: "0"}
          - {<<: *text, name: d, cast_to: bool, value: "2.4"}
          - {<<: *text, name: e, cast_to: bool, value: "0"}
          - {<<: *text, name: f, cast_to: bool, value: "No"}
          - {<<: *text, name: g, cast_to: string, value: "007"}
          - {<<: *text, name: h, cast_to: integer, value: "2.9999999999999996"}
          - {<<: *text, name: i, cast_to: integer, value: "-.5"}
          - {<<: *text, name: j, cast_to: integer, value: "1.25E1"}
    expect:
      rows:
        - {name: a, value: "3", value_type: integer}
        - {name: b, value: "-3", value_type: integer}
        - {name: c, value: "0.0", value_type: float}
        - {name: d, value: "true", value_type: bool}
        - {name: e, value: "false", value_type: bool}
        - {name: f, value: "false", value_type: bool}
        - {name: g, value: "007", value_type: string}
        - {name: h, value: "2", value_type: integer}
        - {name: i, value: "0", value_type: integer}
        - {name: j, value: "12", value_type: integer}

  - name: text_that_only_looks_castable_is_invalid_and_an_empty_value_stays_empty
    model: int_cast_values
    overrides: *formats
    given:
      - *feeds
      - *settings
      - *rules
      - *specs
      - input: ref('int_mapped_values')
        rows:
          - {<<: *text, cast_to: integer, value: "0x10"}
          - {<<: *text, cast_to: integer, value: "1_000"}
          - {<<: *text, cast_to: integer, value: "false"}
          - {<<: *text, cast_to: float, value: nan}
          - {<<: *text, cast_to: float, value: "1e999"}
          - {<<: *text, cast_to: bool, value: car}
          - {<<: *text, cast_to: timestamp, value: epoch}
          - {<<: *text, cast_to: timestamp, value: "21/01/21 14:25", date_format: "yyyy/MM/dd hh:mm"}
          - {<<: *text, cast_to: timestamp, value: "2026-03-01T12:00+99:00"}
          - {<<: *text, cast_to: timestamp, value: "0001-01-01T00:00+01:00"}
          - {<<: *text, cast_to: date, value: "0000-01-01"}
          - {<<: *text, field: txn_price, value: $5}
          - {<<: *text, field: points, value: lots}
          - {<<: *text, cast_to: integer, value: null}
    expect:
      rows:
        - {value: null, invalid_text: "0x10"}
        - {value: null, invalid_text: "1_000"}
        - {value: null, invalid_text: "false"}
        - {value: null, invalid_text: nan}
        - {value: null, invalid_text: "1e999"}
        - {value: null, invalid_text: car}
        - {value: null, invalid_text: epoch}
        - {value: null, invalid_text: "21/01/21 14:25"}
        - {value: null, invalid_text: "2026-03-01T12:00+99:00"}
        - {value: null, invalid_text: "0001-01-01T00:00+01:00"}
        - {value: null, invalid_text: "0000-01-01"}
        - {value: null, invalid_text: $5}
        - {value: null, invalid_text: lots}
        - {value: null, invalid_text: null}

  - name: numbers_follow_the_feeds_separators_and_are_never_guessed
    model: int_cast_values
    overrides: *formats
    given:
      - *feeds
      - *settings
      - *rules
      - *specs
      - input: ref('int_mapped_values')
        rows:
          - {<<: *text, name: a, feed: de, cast_to: float, value: "1.234,50"}
          - {<<: *text, name: b, feed: de, cast_to: float, value: "1.5"}
          - {<<: *text, name: c, feed: de, cast_to: float, value: "1.5", value_type: float}
          - {<<: *text, name: d, cast_to: float, value: "1,234"}
          - {<<: *text, name: e, feed: fr, cast_to: float, value: "1\u202f234 567,5"}
    expect:
      rows:
        - {name: a, value: "1234.5"}
        - {name: b, value: null}
        - {name: c, value: "1.5"}
        - {name: d, value: null}
        - {name: e, value: "1234567.5"}

  - name: date_without_a_format_is_read_only_if_it_can_mean_one_day
    model: int_cast_values
    overrides: *formats
    given:
      - *feeds
      - *settings
      - *rules
      - *specs
      - input: ref('int_mapped_values')
        rows:
          - {<<: *text, name: a, cast_to: date, value: "2021/2/3"}
          - {<<: *text, name: b, cast_to: date, value: "03-FEB-2021"}
          - {<<: *text, name: c, cast_to: date, value: "February 3, 2021"}
          - {<<: *text, name: d, cast_to: timestamp, value: "2021.02.03 9:05 +01:00"}
          - {<<: *text, name: e, cast_to: date, value: "03/02/2021"}
          - {<<: *text, name: f, cast_to: date, value: "3 Feb 21"}
    expect:
      rows:
        - {name: a, value: "2021-02-03"}
        - {name: b, value: "2021-02-03"}
        - {name: c, value: "2021-02-03"}
        - {name: d, value: "2021-02-03T08:05:00Z"}
        - {name: e, value: null}
        - {name: f, value: null}

  - name: dates_are_read_in_java_letters_and_times_end_in_utc
    model: int_cast_values
    overrides: *formats
    given:
      - *feeds
      - *settings
      - *rules
      - *specs
      - input: ref('int_mapped_values')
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
        - {name: a, value: "2021-01-21T14:25:00Z"}
        - {name: b, value: "2021-02-03T14:05:00Z"}
        - {name: c, value: "2021-01-21T13:25:00.25Z"}
        - {name: d, value: "2026-07-01T10:00:00Z"}
        - {name: e, value: "2026-07-01T12:00:00Z"}
        - {name: f, value: "2026-03-01"}

  - name: money_may_carry_one_currency_sign_or_code
    model: int_cast_values
    overrides: *formats
    given:
      - *feeds
      - *settings
      - *rules
      - *specs
      - input: ref('int_mapped_values')
        rows:
          - {<<: *text, field: total, name: a, value: USD 178.00}
          - {<<: *text, field: total, name: b, value: -$5}
          - {<<: *text, field: total, name: c, value: 2.5 eur}
          - {<<: *text, field: total, name: d, value: R$ -3}
          - {<<: *text, field: total, name: e, value: 12 pcs}
          - {<<: *text, field: total, name: f, value: $5 USD}
    expect:
      rows:
        - {name: a, value: "178.000000"}
        - {name: b, value: "-5.000000"}
        - {name: c, value: "2.500000"}
        - {name: d, value: "-3.000000"}
        - {name: e, value: null}
        - {name: f, value: null}
