anchors:
  - &line 00000000-0000-0000-0000-000000000001
  - &a_and_b
    input: ref('int_new_fields')
    rows: [{content_key: *line, feed: crm, fields: "[{field: a, value: x}, {field: b, value: y}]"}]

unit_tests:
  - name: rename_and_delete_take_their_source_away_and_copy_leaves_it
    model: int_field_settings
    given:
      - {input: ref('stg_feeds'), rows: []}
      - {input: ref('stg_feed_ids'), rows: []}
      - {input: ref('stg_event_specs'), rows: []}
      - {input: ref('own_fields'), rows: []}
      - input: ref('stg_field_rules')
        rows:
          - {feed: crm, action: rename, source_field: renamed, target_field: target}
          - {feed: crm, action: copy, source_field: copied, target_field: target}
          - {feed: crm, action: delete, source_field: deleted}
    expect:
      rows:
        - {field: renamed, is_consumed: true}
        - {field: copied, is_consumed: false}
        - {field: deleted, is_consumed: true}
        - {field: target, is_consumed: false}

  - name: target_replaces_a_delivered_field_and_rules_read_the_line_as_delivered
    model: int_ruled_values
    given:
      - *a_and_b
      - input: ref('int_feed_plans')
        rows: [{feed: crm, rules_every_field: true, writers: "[{source_field: a, target_field: b}]"}]
      - {input: ref('int_field_settings'), rows: [{feed: crm, field: a, is_consumed: true}, {feed: crm, field: b}]}
      - input: ref('stg_field_rules')
        rows:
          - {feed: crm, action: rename, source_field: a, target_field: b}
          - {feed: crm, action: copy, source_field: b, target_field: c}
    expect:
      rows: [{field: b, value: x}, {field: c, value: y}]

  - name: rule_whose_source_is_absent_does_nothing
    model: int_ruled_values
    given:
      - *a_and_b
      - input: ref('int_feed_plans')
        rows: [{feed: crm, rules_every_field: true, writers: "[{source_field: absent, target_field: b}]"}]
      - {input: ref('int_field_settings'), rows: []}
      - {input: ref('stg_field_rules'), rows: [{feed: crm, action: rename, source_field: absent, target_field: b}]}
    expect:
      rows: [{field: a, value: x}, {field: b, value: y}]

  - name: other_fields_drop_spares_ids_and_own_fields
    model: int_ruled_values
    given:
      - *a_and_b
      - {input: ref('int_feed_plans'), rows: [{feed: crm, rules_every_field: true, keeps_other_fields: false}]}
      - {input: ref('int_field_settings'), rows: [{feed: crm, field: a, is_spared: true}]}
      - {input: ref('stg_field_rules'), rows: []}
    expect:
      rows: [{field: a, is_kept: true}, {field: b, is_kept: false}]

  - name: text_is_split_and_trimmed_and_a_constant_joins_every_line
    model: int_split_values
    given:
      - {input: ref('int_new_contents'), rows: [{content_key: *line, feed: crm}]}
      - {input: ref('stg_field_rules'), rows: [{feed: crm, action: new, target_field: origin, constant: crm}]}
      - input: ref('int_ruled_values')
        rows:
          - {value: "1 | g||G", value_type: string, split_on: "|"}
          - {value: "1", value_type: integer, split_on: "1"}
    expect:
      rows:
        - {compared_value: "1", compared_type: string}
        - {compared_value: g, compared_type: string}
        - {compared_value: G, compared_type: string}
        - {compared_value: "1.0", compared_type: number}
        - {compared_value: crm, compared_type: string}
