anchors:
  - &ana 00000000-0000-0000-0000-00000000000a
  - &parts
    input: ref('int_imported_parts')
    rows:
      - {part_id: 1, feed: crm, kind: users, apply_position: 2}
      - {part_id: 2, feed: app, kind: users, apply_position: 1}
  - &feeds {input: ref('stg_feeds'), rows: [{feed: crm}, {feed: app}]}

unit_tests:
  - name: attribute_is_spelled_as_its_rule_has_it_else_as_first_delivered
    model: int_attributes
    given:
      - *parts
      - *feeds
      - {input: ref('stg_field_rules'), rows: [{feed: crm, target_field: tier, target_name: Tier}]}
      - input: ref('int_part_summaries')
        rows:
          - {part_id: 1, fields: "[{name: ZIP}, {name: Tier}]"}
          - {part_id: 2, fields: "[{name: Zip}, {name: tier}]"}
    expect:
      rows: [{attribute: Zip}, {attribute: Tier}]

  - name: attribute_is_text_if_feeds_disagree_on_its_type
    model: int_attributes
    given:
      - *parts
      - *feeds
      - {input: ref('stg_field_rules'), rows: []}
      - input: ref('int_part_summaries')
        rows:
          - {part_id: 1, fields: "[{name: a, value_type: integer}, {name: b, value_type: date}]"}
          - part_id: 2
            fields: "[{name: a, value_type: bool}, {name: b}, {name: c, value_type: integer}, {name: c, value_type: float}]"
    expect:
      rows: [{field: a, value_type: string}, {field: b, value_type: date}, {field: c, value_type: float}]

  - name: column_avoids_a_taken_name_and_is_text_where_it_joins_values
    model: int_profile_columns
    given:
      - {input: ref('stg_feed_ids'), rows: [{id_type: email}]}
      - {input: ref('stg_attribute_settings'), rows: [{field: listed, is_list: true}]}
      - input: ref('int_attributes')
        rows:
          - {kind: users, field: email, attribute: Email, value_type: string}
          - {kind: users, field: joined, attribute: joined, value_type: integer}
          - {kind: users, field: listed, attribute: listed, value_type: integer}
      - input: ref('int_profile_fields')
        rows:
          - profile_key: *ana
            kind: users
            fields: >-
              [{field: joined, value: '1', value_type: integer}, {field: joined, value: '2', value_type: integer},
               {field: listed, value: '1', value_type: integer}, {field: listed, value: '2', value_type: integer}]
    expect:
      rows:
        - {column_name: Email_attribute, value_type: string}
        - {column_name: joined, value_type: string}
        - {column_name: listed, value_type: integer}

  - name: columns_go_to_attributes_named_in_seeds_then_to_the_oldest
    model: int_profile_columns
    overrides:
      vars: {max_profile_columns: 3}
    given:
      - {input: ref('stg_feed_ids'), rows: []}
      - {input: ref('int_profile_fields'), rows: []}
      - {input: ref('stg_attribute_settings'), rows: [{field: listed}]}
      - input: ref('int_attributes')
        rows:
          - {kind: users, field: older, has_rule: false, first_apply_order: 1}
          - {kind: users, field: newer, has_rule: false, first_apply_order: 2}
          - {kind: users, field: ruled, has_rule: true, first_apply_order: 3}
          - {kind: users, field: listed, has_rule: false, first_apply_order: 4}
    expect:
      rows:
        - {field: older, has_column: true}
        - {field: newer, has_column: false}
        - {field: ruled, has_column: true}
        - {field: listed, has_column: true}
