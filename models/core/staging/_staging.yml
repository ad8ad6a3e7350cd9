models:
  - name: stg_feeds
    description: One row per feed in feeds.yml, with the settings that the models use.
    data_tests: [{one_row_per: {arguments: {columns: [feed]}}}]

  - name: stg_feed_ids
    description: One row per feed and id type that it delivers, with how the id is cleaned and checked.
    data_tests: [{one_row_per: {arguments: {columns: [feed, id_type]}}}]

  - name: stg_files
    description: One row per version of a file of a declared feed, with the date of its delivery.
    data_tests: [{one_row_per: {arguments: {columns: [file_id]}}}]

  - name: stg_parts
    description: One row per landed text file, which is a whole file or one member of an archive.
    data_tests: [{one_row_per: {arguments: {columns: [part_id]}}}]

  - name: stg_field_rules
    description: One row per distinct rule of a declared feed.
    data_tests: [{one_row_per: {arguments: {columns: [feed, rule_number]}}}]

  - name: stg_value_mappings
    description: One row per feed, mapping that its rules name, and value that this replaces.
    data_tests: [{one_row_per: {arguments: {columns: [feed, mapping, from_type, from_value]}}}]

  - name: stg_blocked_ids
    description: One row per blocked id, in lower case.
    data_tests: [{one_row_per: {arguments: {columns: [id_value]}}}]

  - name: stg_attribute_settings
    description: One row per attribute with settings of its own.
    data_tests: [{one_row_per: {arguments: {columns: [field]}}}]

  - name: stg_decisions
    description: One row per file version that was approved or retracted, with the latest such decision.
    data_tests: [{one_row_per: {arguments: {columns: [file_id]}}}]

  - name: stg_feed_links
    description: One row per feed and link, at any depth, with the fields that join it to its parent.
    data_tests: [{one_row_per: {arguments: {columns: [feed, link]}}}]

  - name: stg_linked_parts
    description: One row per version of a main file, declared link, and text file that the link stands for.
    data_tests: [{one_row_per: {arguments: {columns: [file_id, link, part_id]}}}]

  - name: stg_event_specs
    description: One row per type of event and field that it types or requires.
    data_tests: [{one_row_per: {arguments: {columns: [event_type, field]}}}]

  - name: stg_id_types
    description: One row per type of id, with how it is cleaned and checked.
    data_tests: [{one_row_per: {arguments: {columns: [id_type]}}}]

  - name: stg_value_settings
    description: One row per feed, with the settings that decide what a line's values are.
    data_tests: [{one_row_per: {arguments: {columns: [feed]}}}]

  - name: stg_identity_fixes
    description: One row per distinct row of seeds/identity_fixes.csv, with its ids as they are typed there.
    data_tests: [{one_row_per: {arguments: {columns: [action, id_type, id_value, other_id_type, other_id_value]}}}]

  - name: stg_phone_countries
    description: One row per country, with how its phone numbers are dialled and how many digits follow the prefixes.
    data_tests: [{one_row_per: {arguments: {columns: [country]}}}]
