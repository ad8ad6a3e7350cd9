# A hotel group's file imports into Tealium. docs/coming-from.md explains the choices.
# All files share one folder, and the prefix of a name decides its feed. seeds/field_rules.csv maps the columns.
feeds:
  # Each row is an event of the specification `stay`, in seeds/event_specs.csv.
  stays: &stays
    kind: events
    event_type: stay
    sources: [drop/]
    files: "stays_*.csv"
    ids: {customer_id: GuestNo, email: GuestMail}
    other_fields: drop            # a column that is not mapped is ignored

  # The same rows enrich the visitor.
  stay_enrichment:
    kind: users
    sources: [drop/]
    files: "stays_*.csv"
    ids: {customer_id: GuestNo, email: GuestMail}
    other_fields: drop

  # A custom event, which has no specification.
  surveys:
    <<: *stays
    event_type: imported
    files: "surveys_*.csv"
    ids: {email: Mail}
