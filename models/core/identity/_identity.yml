models:
  - name: int_id_sightings
    description: One row per id of an accepted, imported line, whether or not the line is still in force.
    data_tests: [{one_row_per: {arguments: {columns: [record_id, id_position]}}}]

  - name: int_known_ids
    description: One row per id that a feed which creates profiles has delivered.
    data_tests: [{one_row_per: {arguments: {columns: [id_key]}}}]

  - name: int_stitched_ids
    description: One row per id that takes its profile from a linked id that landed earlier.
    data_tests: [{one_row_per: {arguments: {columns: [id_key]}}}]

  - name: int_ids
    description: One row per known id, with its profile.
    data_tests: [{one_row_per: {arguments: {columns: [id_key]}}}]

  - name: int_looked_up_records
    description: One row per accepted line of a feed that creates no profiles, with the profile it finds.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]

  - name: int_device_matches
    description: One row per id of an accepted line of a `user_matches` feed, with its device and time.
    data_tests: [{one_row_per: {arguments: {columns: [record_id, id_type, id_value]}}}]

  - name: int_id_warnings
    description: One row per file and warning about its ids.
    data_tests: [{one_row_per: {arguments: {columns: [file_id, warning]}}}]

  - name: int_fixes
    description: One row per row of seeds/identity_fixes.csv, with the keys of its cleaned ids.
    data_tests: [{one_row_per: {arguments: {columns: [action, id_type, id_value, other_id_type, other_id_value]}}}]

  - name: int_unlinked_ids
    description: One row per stored record and id that it counts as lacking, because an `unlink` fix parts that id from a better one beside it.
    data_tests: [{one_row_per: {arguments: {columns: [record_id, text_id, id_key, better_id_key]}}}]

  - name: int_clusters
    description: One row per id that is linked, directly or through others, to one that landed earlier, with the earliest of them.
    data_tests: [{one_row_per: {arguments: {columns: [id_key]}}}]

  - name: int_id_meetings
    description: One row per id and other cluster in whose lines it stood, in feeds that create profiles, with the first such line.
    data_tests: [{one_row_per: {arguments: {columns: [id_key, other_cluster_key]}}}]

  - name: int_cluster_types
    description: One row per cluster that may be joined, and type without `allows_several` of which it holds an id.
    data_tests: [{one_row_per: {arguments: {columns: [cluster_key, id_type]}}}]

  - name: int_join_chains
    description: One row per cluster that joins lead to from one that landed earlier, with the earliest of them.
    data_tests: [{one_row_per: {arguments: {columns: [cluster_key]}}}]

  - name: int_shared_ids
    description: One row per id that stands in the lines of several profiles, and each of those, with the last such line.
    data_tests: [{one_row_per: {arguments: {columns: [id_key, line_profile_key]}}}]

  - name: int_former_keys
    description: "One row per key that may once have been a profile's, with today's: that of an id which is some line's best or landed before its owner, and that of a best id as it was delivered, before it was cleaned."
    data_tests: [{one_row_per: {arguments: {columns: [former_key]}}}]

  - name: int_crowded_ids
    description: One row per id that stands beside more than 10 emails, or ids of one type without `allows_several`.
    data_tests: [{one_row_per: {arguments: {columns: [id_type, id_value, neighbour_type]}}}]

  - name: int_matching_warnings
    description: One row per feed whose ids seem to be another system's than their type says, and one for the fixes that do nothing.
    data_tests: [{one_row_per: {arguments: {columns: [feed, message]}}}]
