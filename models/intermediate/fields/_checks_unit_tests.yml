anchors:
  - &one 00000000-0000-0000-0000-000000000001
  - &two 00000000-0000-0000-0000-000000000002
  - &three 00000000-0000-0000-0000-000000000003
  - &blocked {input: ref('stg_blocked_ids'), rows: [{id_value: n/a}]}
  - &three_lines
    input: ref('int_new_contents')
    rows:
      - {content_key: *one, feed: shop, part_id: 1}
      - {content_key: *two, feed: shop, part_id: 1}
      - {content_key: *three, feed: shop, part_id: 1}
  - &part {input: ref('int_pending_parts'), rows: [{part_id: 1, format: caret, delivery_date: 2026-03-05}]}
  - &feed {input: ref('int_feed_plans'), rows: [{feed: shop, kind: transactions, max_txn_age_days: 2}]}

unit_tests:
  - name: id_that_is_blocked_or_fails_its_check_is_ignored
    model: int_id_values
    given:
      - *blocked
      - {input: ref('int_new_contents'), rows: []}
      - {input: ref('stg_feeds'), rows: []}
      - input: ref('stg_feed_ids')
        rows:
          - {feed: crm, field: id, id_type: customer_id}
          - {feed: crm, field: mail, id_type: email, is_lower_cased: true, pattern: "[^@]+@[^@]+"}
      - input: ref('int_cast_values')
        rows:
          - {feed: crm, field: id, value: Ab}
          - {feed: crm, field: id, value: N/A}
          - {feed: crm, field: mail, value: Ana@Example.com}
          - {feed: crm, field: mail, value: ana}
    expect:
      rows:
        - {id_value: Ab, why_ignored: null}
        - {id_value: N/A, why_ignored: The customer_id "N/A" is in seeds/blocked_ids.csv.}
        - {id_value: ana@example.com, why_ignored: null}
        - {id_value: ana, why_ignored: The email "ana" does not fit seeds/id_types.csv.}

  - name: line_without_a_usable_id_is_rejected_as_invalid_or_missing
    model: int_line_problems
    given:
      - *three_lines
      - {input: ref('stg_feed_ids'), rows: [{feed: shop}]}
      - {input: ref('int_pii_problems'), rows: []}
      - {input: ref('int_value_problems'), rows: []}
      - {input: ref('int_kind_problems'), rows: []}
      - input: ref('int_id_values')
        rows:
          - {content_key: *one, id_value: A}
          - {content_key: *one, id_value: n/a, why_ignored: blocked}
          - {content_key: *two, id_value: n/a, why_ignored: blocked}
    expect:
      rows: [{content_key: *two, reason: invalid_id}, {content_key: *three, reason: missing_id}]

  - name: txn_date_is_the_deliverys_date_or_within_the_backfill_days
    model: int_kind_problems
    given:
      - *three_lines
      - *part
      - *feed
      - *blocked
      - {input: ref('int_field_settings'), rows: [{feed: shop, field: txn_date, own_type: date}]}
      - input: ref('int_cast_values')
        rows:
          - {content_key: *one, feed: shop, field: txn_date, value: "2026-03-03"}
          - {content_key: *two, feed: shop, field: txn_date, value: "2026-03-02"}
          - {content_key: *three, feed: shop, field: txn_date, value: "2026-03-06"}
    expect:
      rows: [{content_key: *two, reason: wrong_txn_date}, {content_key: *three, reason: wrong_txn_date}]

  - name: required_field_may_be_neither_empty_nor_absent_nor_invalid
    model: int_value_problems
    given:
      - {input: ref('int_event_fields'), rows: []}
      - {input: ref('int_new_fields'), rows: []}
      - *three_lines
      - *part
      - {input: ref('int_field_settings'), rows: [{feed: shop, field: city, is_required: true}]}
      - input: ref('int_cast_values')
        rows:
          - {content_key: *one, feed: shop, field: city, name: city, invalid_text: x}
          - {content_key: *two, feed: shop, field: city, value: null}
    expect:
      rows:
        - {content_key: *one, reason: invalid_value}
        - {content_key: *two, reason: missing_field}
        - {content_key: *three, reason: missing_field}

  - name: own_field_takes_one_value_and_no_blocked_device
    model: int_kind_problems
    given:
      - *three_lines
      - *part
      - *feed
      - *blocked
      - {input: ref('int_field_settings'), rows: [{feed: shop, field: device_id, own_type: string}]}
      - input: ref('int_cast_values')
        rows:
          - {content_key: *one, feed: shop, field: device_id, value: k1}
          - {content_key: *one, feed: shop, field: device_id, value: k2}
          - {content_key: *two, feed: shop, field: device_id, value: N/A}
          - {content_key: *three, feed: shop, field: device_id, value: k1}
    expect:
      rows:
        - {content_key: *one, reason: invalid_value}
        - {content_key: *two, reason: invalid_id}

  - name: caret_value_of_255_characters_is_too_long
    model: int_value_problems
    given:
      - {input: ref('int_event_fields'), rows: []}
      - *part
      - {input: ref('int_field_settings'), rows: []}
      - {input: ref('int_cast_values'), rows: []}
      - {input: ref('int_new_contents'), rows: []}
      - input: ref('int_new_fields')
        format: sql
        rows: >
          select null::uuid as content_key, 1 as part_id, 520 as line_length,
              [
                  {'name': 'fits', 'value': repeat('é', 254), 'places': null},
                  {'name': 'long', 'value': repeat('x', 255), 'places': null}
              ] as fields
    expect:
      rows: [{reason: value_too_long, field: long}]

  - name: pii_is_an_email_address_or_a_filled_field_named_like_a_name
    model: int_pii_problems
    given:
      - {input: ref('stg_feeds'), rows: [{feed: ads, rejects_pii: true}, {feed: crm, rejects_pii: false}]}
      - {input: ref('int_new_contents'), rows: [{feed: ads, caret_id: ana@example.com}]}
      - input: ref('int_cast_values')
        rows:
          - {<<: &kept {feed: ads, is_kept: true, value: x}, name: note, value: "write to ana@example.com"}
          - {<<: *kept, name: age, value: null, invalid_text: ana@example.com}
          - {<<: *kept, name: Last Name}
          - {<<: *kept, name: BILLINGFIRSTNAME}
          - {<<: *kept, name: user.name.first}
          - {<<: *kept, name: url, value: "/?to=ana%40example.com"}
          - {<<: *kept, name: picture, value: logo@2x.png}
          - {<<: *kept, name: surname, value: null}
          - {<<: *kept, name: full_name, is_kept: false}
          - {<<: *kept, name: blast_name, value: "@ana sells 2 @ 5.00"}
          - {<<: *kept, name: first_name, feed: crm}
    expect:
      rows:
        - {field: id}
        - {field: note}
        - {field: age}
        - {field: Last Name}
        - {field: BILLINGFIRSTNAME}
        - {field: user.name.first}
        - {field: url}

  - name: event_spec_follows_the_events_type_else_its_feeds
    model: int_event_fields
    given:
      - *three_lines
      - {input: ref('stg_feeds'), rows: [{feed: shop, kind: events, event_type: call}]}
      - {input: ref('stg_event_specs'), rows: [{event_type: call, field: minutes}, {event_type: visit, field: page}]}
      - input: ref('int_mapped_values')
        rows:
          - {content_key: *one, feed: shop, field: event_type, value: Visit}
          - {content_key: *two, feed: shop, field: event_type, value: other}
    expect:
      rows: [{content_key: *one, field: page}, {content_key: *three, field: minutes}]
