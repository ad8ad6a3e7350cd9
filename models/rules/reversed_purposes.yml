models:
  - name: reversed_purposes
    description: |
      Which names of consent fields sound like a refusal, and when such a field holds its delivery.

      - `reversed_purpose`: A consent delivery is held, because a yes in a field such as `do_not_mail` seems to mean no.
        Give the field the cast `opposite` or `bool` in `field_rules`.
    data_tests: [{one_row_per: {arguments: {columns: [delivery_id]}}}]

anchors:
  - &field {is_approved: false, has_rule: false, has_cast_or_mapping: false, purpose_words: " news "}

unit_tests:
  - name: field_that_is_named_like_a_refusal_holds_its_delivery
    model: reversed_purposes
    given:
      - input: ref('int_file_purposes')
        rows:
          - {<<: *field, delivery_id: 1, source_words: " has opted out of email "}
          - {<<: *field, delivery_id: 2, source_words: " do not mail "}
          - {<<: *field, delivery_id: 3, source_words: " no email "}
          - {<<: *field, delivery_id: 4, source_words: " dnc "}
          - {<<: *field, delivery_id: 5, source_words: " notifications "}
          - {<<: *field, delivery_id: 6, source_words: " opt in "}
          - {<<: *field, delivery_id: 7, source_words: " exclusive offers "}
          - {<<: *field, delivery_id: 8, source_words: " yes no newsletter "}
    expect:
      rows: [{delivery_id: 1}, {delivery_id: 2}, {delivery_id: 3}, {delivery_id: 4}]

  - name: rule_or_approval_lifts_the_hold_but_a_bare_rename_to_a_purpose_does_not
    model: reversed_purposes
    given:
      - input: ref('int_file_purposes')
        rows:
          - &renamed {<<: *field, delivery_id: 1, source_words: " unsubscribed ", has_rule: true}
          - {<<: *renamed, delivery_id: 2, has_cast_or_mapping: true}
          - {<<: *renamed, delivery_id: 3, purpose_words: " unsubscribed "}
          - {<<: *renamed, delivery_id: 4, is_approved: true}
    expect:
      rows: [{delivery_id: 1}]
