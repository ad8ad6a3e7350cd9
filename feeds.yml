# The feeds of a made-up tea shop. docs/feeds.md lists every setting.
feeds:
  # Sign-ups know only an email address. They join a customer as soon as the CRM links the two.
  newsletter:
    kind: users
    format: jsonl
    sources: [examples/shop/newsletter/]
    ids: {email: email}

  # A full export every night: whoever is missing from the latest one is gone.
  crm:
    kind: users
    sources: [examples/shop/crm/]
    dated_folders: true
    mode: snapshot
    ids: {customer_id: Customer No, email: Email}
    date_format: dd/MM/yyyy

  # Saved from a spreadsheet, with a title row and semicolons. Points count only for known customers.
  loyalty:
    kind: users
    sources: [examples/shop/loyalty/]
    files: "points_*"
    ids: {customer_id: Member}
    create_profiles: false
    decimal_separator: ","
    thousands_separator: "."
    other_fields: drop

  pages:
    kind: pages
    format: caret
    id_type: customer_id
    sources: [examples/shop/pages/]
    dated_folders: true

  sales:
    kind: transactions
    sources: [examples/shop/sales/]
    dated_folders: true
    ids: {customer_id: customer}

  devices:
    kind: user_matches
    sources: [examples/shop/devices/]
    ids: {customer_id: customer}
