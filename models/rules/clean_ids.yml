models:
  - name: clean_ids
    description: |
      How an id is spelled before it is checked and matched, in a line or a seed, or typed to a command. It must then
      fit its row in `id_types`, and not be in `blocked_ids`.

      - `missing_id`: The line is rejected, because it has no id. Check the feed's `ids`.
      - `invalid_id`: The line is rejected, because each of its ids is in `blocked_ids`, does not fit `id_types` or has
        lost its digits, or because its `order_id` or `device_id` is blocked.
    columns:
      - {name: value, description: "As it came, trimmed."}
      - {name: plain_value, description: "Without invisible characters, a spreadsheet's guard or a `.0`."}
      - {name: as_email, description: "The address alone, in lower case if its type says so."}
      - {name: as_phone, description: "In E.164 if the number or its feed names a country, else only its digits."}
      - {name: id_value, description: "As it is matched. Null or empty passes it over."}

unit_tests:
  - name: id_is_spelled_as_its_type_says
    model: clean_ids
    given:
      - input: ref('int_id_readings')
        rows:
          - {<<: &id {plain_value: Ab, in_lower_case: ab}, id_type: customer_id}
          - {<<: *id, id_type: hem, is_lower_cased: true}
          - {<<: *id, id_type: idfa}
          - {<<: *id, id_type: aaid}
          - {<<: *id, id_type: work_email, cleaned_as: email, as_email: a@b}
          - {<<: *id, id_type: mobile, cleaned_as: phone, as_phone: "+1"}
    expect:
      rows:
        - {id_type: customer_id, id_value: Ab}
        - {id_type: hem, id_value: ab}
        - {id_type: idfa, id_value: AB}
        - {id_type: aaid, id_value: ab}
        - {id_type: work_email, id_value: a@b}
        - {id_type: mobile, id_value: "+1"}
