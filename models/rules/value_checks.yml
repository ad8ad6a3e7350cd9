models:
  - name: value_checks
    description: |
      When a line is rejected for a value that is not of its type, or is required and missing. `casts` reads the values,
      and `own_fields`, `event_specs` and the feed's `required` say which must be there.

      - `invalid_value`: The line is rejected, because a value is not of its type: a date that does not exist, say, or a
        word for a number. So is an id that a spreadsheet has rounded. Mend `cast_to` or `date_format` in `field_rules`,
        or the feed's `decimal_separator` or `null_values`.
      - `missing_field`: The line is rejected, because a required field is empty or absent. If the file calls it
        something else, rename it in `field_rules`.

      {{ doc('own_field_names') }}

      A line that cannot be read is rejected before these checks. The feed's `format` decides that, and no rule:

      - `malformed_line`: The line is rejected before any rule, because it breaks the feed's `format`, as with a stray
        separator or quote.
      - `line_too_long`: The line is rejected before any rule, because it has over 1 MiB, 2,000 fields or 32 levels of
        JSON.
      - `value_too_long`: The line is rejected, because a value in the caret format has 255 characters or more. No rule
        sets that limit.
    data_tests: [{one_row_per: {arguments: {columns: [content_key, reason, field, message]}}}]
    columns:
      - {name: reason, description: "{{ doc('reject_reason') }}"}
      - {name: field, description: "{{ doc('faulty_field') }}"}
      - {name: message, description: "{{ doc('reject_message') }}"}

anchors:
  - &one 00000000-0000-0000-0000-000000000001
  - &two 00000000-0000-0000-0000-000000000002
  - &three 00000000-0000-0000-0000-000000000003
  - &three_lines
    input: ref('int_new_contents')
    rows:
      - {content_key: *one, feed: shop, part_id: 1}
      - {content_key: *two, feed: shop, part_id: 1}
      - {content_key: *three, feed: shop, part_id: 1}

unit_tests:
  - name: required_field_may_be_neither_empty_nor_absent_nor_invalid
    model: value_checks
    given:
      - {input: ref('int_event_fields'), rows: []}
      - *three_lines
      - {input: ref('int_field_settings'), rows: [{feed: shop, field: city, is_required: true}]}
      - input: ref('casts')
        rows:
          - {content_key: *one, feed: shop, field: city, name: city, invalid_text: x}
          - {content_key: *two, feed: shop, field: city, value: null}
    expect:
      rows:
        - {content_key: *one, reason: invalid_value}
        - {content_key: *two, reason: missing_field}
        - {content_key: *three, reason: missing_field}

  - name: event_that_has_the_field_for_its_id_or_time_must_fill_it
    model: value_checks
    given:
      - {input: ref('int_event_fields'), rows: []}
      - *three_lines
      - input: ref('int_field_settings')
        rows: [{feed: shop, field: event_at, own_type: timestamp}, {feed: shop, field: event_id, own_type: id}]
      - input: ref('casts')
        rows:
          - {content_key: *one, feed: shop, field: event_at, value: null}
          - {content_key: *two, feed: shop, field: event_id, value: null}
          - {content_key: *three, feed: shop, field: event_id, value: e1}
    expect:
      rows:
        - {content_key: *one, reason: missing_field, field: event_at}
        - {content_key: *two, reason: missing_field, field: event_id}
