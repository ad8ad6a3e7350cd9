models:
  - name: orders
    description: One row per feed and order, in its latest version.
    data_tests: [{one_row_per: {arguments: {columns: [feed, order_id]}}}]
    columns:
      - {name: order_id, description: "{{ doc('order_id') }}"}
      - {name: profile_id, description: "{{ doc('profile_id') }}"}
      - {name: ordered_at, description: "When it was placed."}
      - {name: total, description: "As delivered, else the sum of its lines."}
      - {name: currency, description: "As delivered in the field of this name."}
      - {name: status, description: "As delivered."}
      - {name: properties, description: "{{ doc('properties') }}"}
      - {name: feed, description: "{{ doc('feed') }}"}
      - {name: source_file, description: "{{ doc('source_file') }}"}
      - {name: line_number, description: "{{ doc('line_number') }}"}
      - {name: archive_member, description: "{{ doc('archive_member') }}"}
      - {name: record_id, description: "{{ doc('record_id') }}"}

  - name: order_lines
    description: One row per line of an order.
    data_tests: [{one_row_per: {arguments: {columns: [feed, order_id, line_position]}}}]
    columns:
      - {name: feed, description: "{{ doc('feed') }}"}
      - {name: order_id, description: "{{ doc('order_id') }}"}
      - {name: line_position, description: "From 1, in file order."}
      - {name: product_id, description: "As delivered. It need not be in `products`."}
      - {name: quantity, description: "As delivered, to six places."}
      - {name: unit_price, description: "As delivered, to six places."}
      - {name: line_total, description: "As delivered, else quantity times unit price."}
      - {name: properties, description: "{{ doc('properties') }}"}

  - name: products
    description: One row per product, from its last line in force.
    data_tests: [{one_row_per: {arguments: {columns: [product_id]}}}]
    columns:
      - {name: product_id, description: "The product."}
      - {name: name, description: "As delivered."}
      - {name: price, description: "As delivered, to six places."}
      - {name: currency, description: "As delivered in the field of this name."}
      - {name: category, description: "As delivered."}
      - {name: properties, description: "{{ doc('properties') }}"}

  - name: events
    description: One row per event. A later one of the same profile, type, id and time replaces the earlier.
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]
    columns:
      - {name: profile_id, description: "{{ doc('profile_id') }}"}
      - {name: event_type, description: "As delivered, else the feed's `event_type`."}
      - {name: event_id, description: "Null if the line has none."}
      - {name: event_at, description: "As delivered, else the time of the delivery."}
      - {name: properties, description: "{{ doc('properties') }}"}
      - {name: feed, description: "{{ doc('feed') }}"}
      - {name: source_file, description: "{{ doc('source_file') }}"}
      - {name: line_number, description: "{{ doc('line_number') }}"}
      - {name: archive_member, description: "{{ doc('archive_member') }}"}
      - {name: record_id, description: "{{ doc('record_id') }}"}

  - name: group_attributes
    description: One row per group, attribute and value.
    data_tests: [{one_row_per: {arguments: {columns: [group_id, attribute, value]}}}]
    columns:
      - {name: group_id, description: "The group, such as a company or a household."}
      - {name: attribute, description: "{{ doc('attribute') }}"}
      - {name: value, description: "{{ doc('value') }}"}
      - {name: value_type, description: "As in `profile_attributes`."}

  - name: segment_members
    description: One row per segment and profile in the latest delivery that names the segment.
    data_tests: [{one_row_per: {arguments: {columns: [segment, profile_id]}}}]
    columns:
      - {name: segment, description: "As delivered, else the feed's `segment`."}
      - {name: profile_id, description: "{{ doc('profile_id') }}"}

  - name: consents
    description: >
      One row per profile and purpose, with the answer that stands. The profile need not be listed in `profiles`.
    data_tests: [{one_row_per: {arguments: {columns: [profile_id, purpose]}}}]
    columns:
      - {name: profile_id, description: "{{ doc('profile_id') }}"}
      - {name: purpose, description: "The name of the field, spelled as an attribute is."}
      - {name: is_granted, description: "The latest answer. A tie of two written times denies."}
      - {name: changed_at, description: "As delivered, else the time of the delivery."}
