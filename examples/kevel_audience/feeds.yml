# A bicycle shop's offline imports into Kevel Audience. docs/coming-from.md explains the choices.
# The transformations are in seeds/field_rules.csv. `firstparty watch` runs the schedule, and detects the other files.
feeds:
  users:
    kind: users
    sources: [drop/users/]
    ids: {customer_id: user_id, email: email}
    schedule: "0 3 * * *"
    <<: &limits {max_age_days: 30, max_files: 5000}

  # A row per product of an order.
  orders:
    <<: *limits
    kind: orders
    sources: [drop/orders/]
    ids: {customer_id: user_id}

  products:
    <<: *limits
    kind: products
    format: jsonl
    sources: [drop/products/]

  # Each file is the segment's whole membership. It reaches only users who are known.
  segments:
    <<: *limits
    kind: segments
    sources: [drop/segments/]
    files: "commuters_*.csv"
    segment: Commuters
    ids: {customer_id: user_id}
    create_profiles: false
