models:
  - name: pii_checks
    description: |
      Which personal data a feed with `pii: reject` refuses.

      - `pii`: The line is rejected, and its text masked, because it holds an email address or a name. Delete the field
        in `field_rules`, or hash it in a processor.
    data_tests: [{one_row_per: {arguments: {columns: [content_key, field, message]}}}]
    columns:
      - {name: reason, description: "{{ doc('reject_reason') }}"}
      - {name: field, description: "{{ doc('faulty_field') }}"}
      - {name: message, description: "{{ doc('reject_message') }}"}

unit_tests:
  - name: pii_is_an_email_address_or_a_filled_field_named_like_a_name
    model: pii_checks
    given:
      - input: ref('int_pii_values')
        rows:
          - {name: note, holds_email: true, name_holds_email: false}
          - {name: ana@example.com, holds_email: true, name_holds_email: true}
          - {name: surname, value: Okafor, is_named_like_a_name: true, name_holds_email: false}
          - {name: first_name, value: null, is_named_like_a_name: true, name_holds_email: false}
          - {name: city, value: Leeds, name_holds_email: false}
    expect:
      rows: [{field: note}, {field: null}, {field: surname}]
