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
      - input: ref('int_user_attributes')
        rows:
          - {field: email, attribute: Email, value_type: string, is_list: false}
          - {field: joined, attribute: joined, value_type: integer, is_list: false}
          - {field: listed, attribute: listed, value_type: integer, is_list: true}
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
      - input: ref('int_user_attributes')
        rows:
          - {field: older, is_named_in_seeds: false, first_apply_order: 1}
          - {field: newer, is_named_in_seeds: false, first_apply_order: 2}
          - {field: ruled, is_named_in_seeds: true, first_apply_order: 3}
          - {field: listed, is_named_in_seeds: true}
    expect:
      rows:
        - {field: older, has_column: true}
        - {field: newer, has_column: false}
        - {field: ruled, has_column: true}
        - {field: listed, has_column: true}

  - name: attribute_that_a_seed_names_is_there_before_its_data
    model: int_user_attributes
    given:
      - {input: ref('int_attributes'), rows: []}
      - {input: ref('stg_feeds'), rows: [{feed: crm, kind: users, strategy: set}, {feed: views, kind: pages}]}
      - {input: ref('stg_feed_ids'), rows: [{feed: crm, field: id}]}
      - {input: ref('stg_attribute_settings'), rows: [{field: tags, attribute: Tags}]}
      - input: ref('stg_field_rules')
        rows:
          - {feed: crm, target_field: born, target_name: Born, cast_to: date}
          - {feed: crm, target_field: points, target_name: points, strategy: sum}
          - {feed: crm, target_field: id, target_name: id}
          - {feed: views, target_field: section, target_name: section}
    expect:
      rows:
        - {attribute: Born, value_type: date}
        - {attribute: points, value_type: float}
        - {attribute: Tags, value_type: string}

  - name: sum_is_exact_and_an_integer_while_all_its_numbers_are
    model: int_folds
    overrides:
      macros: {unless_stored: ""}
    given:
      - {input: ref('mixed_sums'), rows: []}
      - input: ref('merge_strategies')
        rows:
          - {<<: &whole {fold_key: *ana, field: a, is_summed: true, step: 1}, strategy: set, value: "10"}
          - {<<: *whole, strategy: set, value: no number}
          - {<<: *whole, strategy: sum, value: "5"}
          - {<<: *whole, strategy: sum, value: "5"}
          - {<<: &broken {<<: *whole, fold_key: 00000000-0000-0000-0000-000000000001, strategy: sum}, value: "0.1"}
          - {<<: *broken, value: "0.2"}
          - {<<: &even {<<: *broken, fold_key: 00000000-0000-0000-0000-000000000002}, value: "0.5"}
          - {<<: *even, value: "-0.5"}
          - &added {fold_key: 00000000-0000-0000-0000-000000000003, field: a, is_summed: false, value: x, value_type: string}
          - *added
          - {<<: &mixed {<<: *broken, fold_key: 00000000-0000-0000-0000-000000000004}, value: "10"}
          - {<<: *mixed, step: 2, strategy: add, value: "10"}
          - {<<: *mixed, step: 3, value: "5"}
          - {<<: *mixed, step: 4, strategy: add, value: "15"}
          - {<<: *mixed, step: 4, strategy: add, value: "2"}
          - {<<: *mixed, step: 5, value: "1"}
    expect:
      rows:
        - {fields: "[{field: a, value: '20', value_type: integer}]"}
        - {fields: "[{field: a, value: '0.3', value_type: float}]"}
        - {fields: "[{field: a, value: '0.0', value_type: float}]"}
        - {fields: "[{field: a, value: '18', value_type: integer}]"}
        - {fields: "[{field: a, value: x, value_type: string}]"}
