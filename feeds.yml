# The feeds of a made-up tea shop. docs/feeds.md lists every setting.
feeds:
  # Sign-ups know only an email address. They join a customer as soon as the CRM links the two.
  # The processor in models/processors/ drops the shop's own tests, and adds `hem`.
  newsletter:
    kind: users
    format: jsonl
    sources: [examples/shop/newsletter/]
    ids: {email: email, hem: hem}

  # A full export every night: whoever is missing from the latest one is gone.
  crm:
    kind: users
    sources: [examples/shop/crm/]
    dated_folders: true
    mode: snapshot
    ids: {customer_id: Customer No, email: Email}
    date_format: dd/MM/yyyy

  # The shop's app has accounts of its own. One joins the customer who has its email address, unless two share that.
  app:
    kind: users
    sources: [examples/shop/app/]
    ids: {visitor_id: account, email: email}
    attribute_prefix: app_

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

  # Each orders_X.csv goes with lines_X.csv, and each line with a row of products.csv.
  webshop: &webshop
    kind: orders
    sources: [examples/shop/webshop/]
    files: "orders_*.csv"
    ids: {customer_id: customer}
    links:
      lines:
        files: "lines_*.csv"
        keys: {order_id: order_id}
        links:
          product: {files: products.csv, keys: {product_id: product_id}, personal: false}

  # The same files, as attributes: two rules give each customer the products that they bought, and their spend.
  purchases:
    <<: *webshop
    kind: users
    other_fields: drop

  catalogue:
    kind: products
    sources: [examples/shop/webshop/products.csv]
    mode: snapshot

  # seeds/event_specs.csv says what each type of event must hold.
  visits:
    kind: events
    format: jsonl
    sources: [examples/shop/visits/]
    ids: {customer_id: customer}
    retention_days: 7300

  lists:
    kind: segments
    sources: [examples/shop/lists/]
    ids: {customer_id: customer}

  cafes:
    kind: groups
    sources: [examples/shop/cafes/]

  consent:
    kind: consent
    sources: [examples/shop/consent/]
    ids: {customer_id: customer}

  # A partner's guesses count only for those who agree, and must come without names or addresses.
  partner:
    kind: users
    format: caret
    id_type: customer_id
    sources: [examples/shop/partner/]
    requires_consent: advertising
    pii: reject
