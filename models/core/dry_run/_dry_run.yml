# dbt_project.yml enables this folder only for the target dry_run.
models:
  - name: dry_run_values
    description: One row per id, attribute value and cell of a profile, before the dry run and after it.
    data_tests: [{one_row_per: {arguments: {columns: [side, profile_id, origin, attribute, value]}}}]

  - name: dry_run_profiles
    description: One row per profile that would be `added`, `changed` or `removed`.
    data_tests: [{one_row_per: {arguments: {columns: [profile_id]}}}]

  - name: dry_run_attributes
    description: One row per attribute or id type that would differ, with counts of profiles and examples.
    data_tests: [{one_row_per: {arguments: {columns: [attribute]}}}]

  - name: dry_run_rejects
    description: One row per problem of a line that would be newly rejected.
    data_tests: [{one_row_per: {arguments: {columns: [file_id, source_file, archive_member, line_number, reason, field, message]}}}]

sources:
  - name: earlier
    description: The results as they stood before the dry run, which the plugin sets aside in its copy of the warehouse.
    config: {enabled: "{{ target.name == 'dry_run' }}"}
    tables: [{name: profiles}, {name: profile_identifiers}, {name: profile_attributes}, {name: rejected_lines}]
