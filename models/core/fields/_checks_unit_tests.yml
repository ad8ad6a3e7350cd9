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

unit_tests:
  - name: id_that_is_blocked_or_fails_its_check_is_ignored
    model: int_id_values
    given:
      - {input: ref('casts'), rows: []}
      - {input: ref('stg_feeds'), rows: []}
      - {input: ref('stg_feed_ids'), rows: []}
      - input: ref('clean_ids')
        rows:
          - {origin: blocked, id_type: customer_id, id_value: n/a}
          - {<<: &customer {origin: line, id_type: customer_id}, id_value: Ab, value: Ab}
          - {<<: *customer, id_value: N/A, value: "'N/A"}
          - {<<: &email {origin: line, id_type: email, pattern: "[^@]+@[^@]+"}, id_value: a@b, value: a@b}
          - {<<: *email, id_value: ana, value: ana}
    expect:
      rows:
        - {id_value: Ab, why_ignored: null}
        - {id_value: N/A, why_ignored: The customer_id "'N/A" counts as no id. It is in seeds/blocked_ids.csv.}
        - {id_value: a@b, why_ignored: null}
        - {id_value: ana, why_ignored: The email "ana" is not valid. It does not fit seeds/id_types.csv.}

  - name: line_without_a_usable_id_or_with_a_blocked_device_is_rejected
    model: int_line_problems
    given:
      - *three_lines
      - {input: ref('stg_feed_ids'), rows: [{feed: shop}]}
      - *blocked
      - {input: ref('stg_feeds'), rows: [{feed: shop, kind: user_matches, keeps_anonymous: false}]}
      - {input: ref('int_line_changes'), rows: []}
      - {input: ref('casts'), rows: [{content_key: *one, feed: shop, field: device_id, value: N/A}]}
      - {input: ref('int_long_values'), rows: []}
      - {input: ref('int_misnamed_ids'), rows: []}
      - {input: ref('pii_checks'), rows: []}
      - {input: ref('value_checks'), rows: []}
      - {input: ref('kind_checks'), rows: []}
      - input: ref('int_id_values')
        rows:
          - {content_key: *one, id_value: A}
          - {content_key: *one, id_value: n/a, why_ignored: blocked}
          - {content_key: *two, id_value: n/a, why_ignored: blocked}
    expect:
      rows:
        - {content_key: *one, reason: invalid_id, field: device_id}
        - {content_key: *two, reason: invalid_id, field: null}
        - {content_key: *three, reason: missing_id, field: null}

  - name: caret_value_of_255_characters_is_too_long
    model: int_long_values
    given:
      - *part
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

  - name: email_address_is_found_in_any_kept_value_and_a_name_by_its_field
    model: int_pii_values
    given:
      - {input: ref('stg_feeds'), rows: [{feed: ads, rejects_pii: true}, {feed: crm, rejects_pii: false}]}
      - {input: ref('int_new_contents'), rows: [{feed: ads, caret_id: ana@example.com}]}
      - input: ref('casts')
        rows:
          - {<<: &kept {feed: ads, is_kept: true, value: x}, name: note, value: "write to ana@example.com"}
          - {<<: *kept, name: age, value: null, invalid_text: ana@example.com}
          - {<<: *kept, name: Last Name}
          - {<<: *kept, name: BILLINGFIRSTNAME}
          - {<<: *kept, name: user.name.first}
          - {<<: *kept, name: url, value: "/?to=ana%40example.com"}
          - {<<: *kept, name: picture, value: logo@2x.png}
          - {<<: *kept, name: full_name, is_kept: false}
          - {<<: *kept, name: blast_name, value: "@ana sells 2 @ 5.00"}
          - {<<: *kept, name: first_name, feed: crm}
    expect:
      rows:
        - {<<: &email_address {holds_email: true, is_named_like_a_name: false}, name: id}
        - {<<: *email_address, name: note}
        - {<<: *email_address, name: age}
        - {<<: *email_address, name: url}
        - {<<: &name {holds_email: false, is_named_like_a_name: true}, name: Last Name}
        - {<<: *name, name: BILLINGFIRSTNAME}
        - {<<: *name, name: user.name.first}
        - {<<: &neither {holds_email: false, is_named_like_a_name: false}, name: picture}
        - {<<: *neither, name: blast_name}

  - name: event_spec_follows_the_events_type_else_its_feeds
    model: int_event_fields
    given:
      - *three_lines
      - {input: ref('stg_feeds'), rows: [{feed: shop, kind: events, event_type: call}]}
      - {input: ref('stg_event_specs'), rows: [{event_type: call, field: minutes}, {event_type: visit, field: page}]}
      - input: ref('value_mapping')
        rows:
          - {content_key: *one, feed: shop, field: event_type, value: Visit}
          - {content_key: *two, feed: shop, field: event_type, value: other}
    expect:
      rows: [{content_key: *one, field: page}, {content_key: *three, field: minutes}]
