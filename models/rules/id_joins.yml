models:
  - name: id_joins
    description: |
      Which ids show that the clusters of two systems are one person, as an email joins a CRM's customer and a shop's.
    data_tests: [{one_row_per: {arguments: {columns: [id_key, other_cluster_key]}}}]
    columns:
      - {name: id_key, description: "An id of a type with `joins_profiles`."}
      - {name: linked_key, description: "The best id of the first line of the other cluster in which it stood."}
      - {name: record_id, description: "That line."}

anchors:
  - &ana 00000000-0000-0000-0000-00000000000a
  - &bo 00000000-0000-0000-0000-00000000000b
  - &shopper 00000000-0000-0000-0000-00000000000c
  - &own 00000000-0000-0000-0000-000000000001
  - &home 00000000-0000-0000-0000-000000000002
  - &phone 00000000-0000-0000-0000-000000000003

unit_tests:
  - name: email_joins_two_systems_unless_two_customers_share_it
    model: id_joins
    given:
      - input: ref('int_cluster_types')
        rows:
          - {cluster_key: *ana, id_type: customer_id}
          - {cluster_key: *bo, id_type: customer_id}
          - {cluster_key: *shopper, id_type: shop_id}
      - input: ref('int_id_meetings')
        rows:
          - &meeting {id_key: *own, cluster_key: *ana, other_cluster_key: *shopper, joins_profiles: true}
          - {<<: *meeting, id_key: *home}
          - {<<: *meeting, id_key: *home, other_cluster_key: *bo}
          - {<<: *meeting, id_key: *phone, joins_profiles: false}
    expect:
      rows: [{id_key: *own, other_cluster_key: *shopper}]
