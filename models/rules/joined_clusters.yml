models:
  - name: joined_clusters
    description: |
      Which clusters of ids become one profile. It follows the chains of `id_joins`, but none that would put two
      customers of one system together.
    data_tests: [{one_row_per: {arguments: {columns: [cluster_key]}}}]

anchors:
  - &ana 00000000-0000-0000-0000-00000000000a
  - &bo 00000000-0000-0000-0000-00000000000b
  - &cy 00000000-0000-0000-0000-00000000000c
  - &one 00000000-0000-0000-0000-000000000001
  - &two 00000000-0000-0000-0000-000000000002

unit_tests:
  - name: chain_that_leads_to_a_second_customer_joins_nothing
    model: joined_clusters
    given:
      - input: ref('int_cluster_types')
        rows:
          - {cluster_key: *ana, id_type: customer_id}
          - {cluster_key: *bo, id_type: customer_id}
          - {cluster_key: *cy, id_type: customer_id}
          - {cluster_key: *one, id_type: shop_id}
          - {cluster_key: *two, id_type: shop_id}
      - input: ref('int_join_chains')
        rows:
          - {cluster_key: *one, chain_key: *ana}
          - {cluster_key: *bo, chain_key: *ana}
          - {cluster_key: *two, chain_key: *cy}
    expect:
      rows: [{cluster_key: *two, profile_key: *cy}]
