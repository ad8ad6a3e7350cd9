# A garden centre's CSV connections into BlueConic. docs/coming-from.md explains the choices.
# To read the server itself, write a source as sftp://HOST/FOLDER/ with its `user` and `key_file`.
feeds:
  # The CRM exports everybody each time, so only the lines that changed count. Two processors clean it first.
  customers:
    kind: users
    files: "Customers_*.csv"
    mode: changes
    <<: &profiles
      sources: [drop/]
      file_order: modified
      ids: {customer_id: customer, email: email}    # by customer id, and then by email
      shared_ids: merge

  orders: &orders
    <<: *profiles
    kind: orders
    files: "Orders_*.csv"
    links:
      lines:
        files: "LineItems_*.csv"
        keys: {order_id: order_id}
        links:
          product: {files: Products.csv, keys: {product_id: id}, personal: false}

  # The same files, as timeline events with their lines nested.
  order_events: {<<: *orders, kind: events, event_type: order}

  # And as profile properties.
  order_totals: {<<: *orders, kind: users, other_fields: drop}

  households:
    kind: groups
    sources: [drop/]
    files: "Households_*.csv"
    file_order: modified
