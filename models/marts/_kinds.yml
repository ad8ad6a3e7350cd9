models:
  - name: orders
    description: |
      What people have ordered: one row per feed and order, in its latest version. {{ doc('by_orders') }}
      {{ doc('by_own_fields') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [feed, order_id]}}}]
    columns:
      - {name: order_id, data_type: string, description: "{{ doc('order_id') }} {{ doc('required_field') }}"}
      - {name: profile_id, data_type: string, description: "{{ doc('profile_id') }}"}
      - {name: ordered_at, data_type: timestamp, description: "When the order was placed. {{ doc('required_field') }}"}
      - {name: total, data_type: "decimal(24,6)", description: "What the order came to, before refunds: as delivered, else the sum of its lines if `order_totals` finds that whole, else null. {{ doc('own_field') }}"}
      - {name: currency, data_type: string, description: "{{ doc('about_currency') }}"}
      - {name: status, data_type: string, description: "The shop's word for the state of the order, such as `paid`. {{ doc('own_field') }}"}
      - {name: refunded_amount, data_type: "decimal(24,6)", description: "All that was paid back of the order, without a minus sign. {{ doc('own_field') }}"}
      - {name: cancelled_at, data_type: timestamp, description: "When the order was cancelled. Null if it stands. {{ doc('own_field') }}"}
      - {name: net_total, data_type: "decimal(24,6)", description: "What the order is worth, by `order_totals`: 0 if it is cancelled, else the total less the refund."}
      - {name: properties, data_type: json, description: "{{ doc('properties') }}"}
      - {name: feed, data_type: string, description: "{{ doc('feed') }}"}
      - {name: source_file, data_type: string, description: "{{ doc('source_file') }}"}
      - {name: line_number, data_type: bigint, description: "{{ doc('line_number') }}"}
      - {name: archive_member, data_type: string, description: "{{ doc('archive_member') }}"}
      - {name: record_id, data_type: bigint, description: "{{ doc('record_id') }}"}

  - name: order_lines
    description: |
      What each order holds: one row per line of its latest version. {{ doc('by_orders') }} {{ doc('by_own_fields') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [feed, order_id, line_position]}}}]
    columns:
      - {name: feed, data_type: string, description: "{{ doc('feed') }}"}
      - {name: order_id, data_type: string, description: "{{ doc('order_id') }}"}
      - {name: line_position, data_type: bigint, description: "The line's place in its order, from 1, as the file has them."}
      - {name: product_id, data_type: string, description: "The product that was ordered. Null if the line names none. It need not be in `products`. {{ doc('own_field') }}"}
      - {name: quantity, data_type: "decimal(24,6)", description: "How many units of the product were ordered. It may be a fraction. {{ doc('own_field') }}"}
      - {name: unit_price, data_type: "decimal(24,6)", description: "The price of one unit, in the order's currency. {{ doc('own_field') }}"}
      - {name: line_total, data_type: "decimal(24,6)", description: "What the line came to: as delivered, else `quantity` times `unit_price`. {{ doc('own_field') }}"}
      - {name: properties, data_type: json, description: "{{ doc('properties') }}"}

  - name: profile_metrics
    description: |
      How much, how often and how lately each person orders: one row per profile and currency, from the `net_total` of
      its orders. Cancelled orders do not count, nor those with a status in the var `uncounted_order_statuses`. An order
      that two feeds have counts once. {{ doc('by_orders') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [profile_id, currency]}}}]
    columns:
      - {name: profile_id, data_type: string, description: "{{ doc('profile_id') }}"}
      - {name: currency, data_type: string, description: "The currency of the orders in this row. Null for those that name none."}
      - {name: order_count, data_type: bigint, description: "The number of orders that count, with those whose total is unknown."}
      - {name: total_spent, data_type: "decimal(24,6)", description: "The sum of the orders' known `net_total`. Null if none is known."}
      - {name: average_order_total, data_type: "decimal(24,6)", description: "The mean of the orders' known `net_total`."}
      - {name: first_ordered_at, data_type: timestamp, description: "When the first order was placed."}
      - {name: last_ordered_at, data_type: timestamp, description: "When the last order was placed."}
      - {name: days_since_last_order, data_type: integer, description: "The days from the last order's date to that of the var `as_of`, else of the latest run."}
      - {name: recency_score, data_type: integer, description: "How lately they ordered, by `days_since_last_order`. {{ doc('about_score') }}"}
      - {name: frequency_score, data_type: integer, description: "How often they order, by `order_count`. {{ doc('about_score') }}"}
      - {name: monetary_score, data_type: integer, description: "How much they spend, by `total_spent`, where unknown does worst. {{ doc('about_score') }}"}

  - name: products
    description: |
      The catalogue: one row per product, from its last line in force. {{ doc('by_own_fields') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [product_id]}}}]
    columns:
      - {name: product_id, data_type: string, description: "The product, as order lines name it. {{ doc('required_field') }}"}
      - {name: name, data_type: string, description: "What the product is called. {{ doc('own_field') }}"}
      - {name: price, data_type: "decimal(24,6)", description: "What one unit of the product costs. {{ doc('own_field') }}"}
      - {name: currency, data_type: string, description: "{{ doc('about_currency') }}"}
      - {name: category, data_type: string, description: "The catalogue's heading for the product. {{ doc('own_field') }}"}
      - {name: properties, data_type: json, description: "{{ doc('properties') }}"}

  - name: events
    description: |
      What people did: one row per event. A later one of the same profile, type, id and time replaces the earlier.
      {{ doc('by_own_fields') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]
    columns:
      - {name: profile_id, data_type: string, description: "{{ doc('profile_id') }}"}
      - {name: event_type, data_type: string, description: "What happened, such as `review`: as delivered, else the feed's `event_type`, else `imported`. {{ doc('own_field') }}"}
      - {name: event_id, data_type: string, description: "The sender's id for the event. Null if the line has no such field; if it has, it must fill it. {{ doc('own_field') }}"}
      - {name: event_at, data_type: timestamp, description: "When the event happened. If the line has no such field, the time of the delivery; if it has, it must fill it. {{ doc('own_field') }}"}
      - {name: properties, data_type: json, description: "{{ doc('properties') }}"}
      - {name: feed, data_type: string, description: "{{ doc('feed') }}"}
      - {name: source_file, data_type: string, description: "{{ doc('source_file') }}"}
      - {name: line_number, data_type: bigint, description: "{{ doc('line_number') }}"}
      - {name: archive_member, data_type: string, description: "{{ doc('archive_member') }}"}
      - {name: record_id, data_type: bigint, description: "{{ doc('record_id') }}"}

  - name: group_attributes
    description: |
      What is known of households, companies and other groups: one row per group, attribute and value.
      {{ doc('by_merging') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [group_id, attribute, value]}}}]
    columns:
      - {name: group_id, data_type: string, description: "The group, such as a company or a household. {{ doc('required_field') }}"}
      - {name: attribute, data_type: string, description: "{{ doc('attribute') }}"}
      - {name: value, data_type: string, description: "{{ doc('value') }}"}
      - {name: value_type, data_type: string, description: "{{ doc('about_value_type') }}"}

  - name: segment_members
    description: |
      Who is on which delivered list: one row per segment and profile in the latest delivery that names the segment.
      {{ doc('by_matching') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [segment, profile_id]}}}]
    columns:
      - {name: segment, data_type: string, description: "The list's name: as delivered, else the feed's `segment`. A line may name several. `value_checks` rejects one that has none."}
      - {name: profile_id, data_type: string, description: "{{ doc('profile_id') }}"}

  - name: consents
    description: |
      Who agrees to what: one row per profile and purpose, with the answer that stands. The profile need not be listed
      in `profiles`. {{ doc('by_consent') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [profile_id, purpose]}}}]
    columns:
      - {name: profile_id, data_type: string, description: "{{ doc('profile_id') }}"}
      - {name: purpose, data_type: string, description: "{{ doc('about_purpose') }}"}
      - {name: is_granted, data_type: boolean, description: "Whether the person agrees, by their latest answer. A tie of two written times denies."}
      - {name: changed_at, data_type: timestamp, description: "When the answer was given: as delivered, else the time of the delivery. {{ doc('own_field') }}"}
