models:
  - name: profiles
    description: |
      Who the customers are: one row per person, with a column for each id type in use and each attribute.
      {{ doc('by_matching') }} {{ doc('by_merging') }}

      An id is the last in the person's own lines, and an attribute is typed by its cast. Several values are a list if
      `attribute_settings` says so, else sorted and joined by a comma. An attribute whose name is taken ends in
      `_attribute`. `firstparty lineage profiles.NAME` names the feeds and the rows of `field_rules` that fill a column.
    data_tests: [{one_row_per: {arguments: {columns: [profile_id]}}}]
    columns:
      - {name: profile_id, description: "{{ doc('profile_id') }}"}

  - name: profile_identifiers
    description: |
      Whose each email address, customer id or device is: one row per id. An id belongs to one profile.
      {{ doc('by_matching') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [id_type, id_value]}}}]
    columns:
      - {name: profile_id, data_type: string, description: "{{ doc('profile_id') }}"}
      - {name: id_type, data_type: string, description: "{{ doc('id_type') }}"}
      - {name: id_value, data_type: string, description: "{{ doc('id_value') }}"}

  - name: profile_attributes
    description: |
      The values of `profiles` as rows of text: one per profile, attribute and value. {{ doc('by_merging') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [profile_id, attribute, value]}}}]
    columns:
      - {name: profile_id, data_type: string, description: "{{ doc('profile_id') }}"}
      - {name: attribute, data_type: string, description: "{{ doc('attribute') }}"}
      - {name: value, data_type: string, description: "{{ doc('value') }}"}
      - {name: value_type, data_type: string, description: "{{ doc('about_value_type') }}"}

  # A test of its grain would work out the whole history in every build.
  - name: profile_attribute_history
    description: |
      What was known of each person, and when: one row per profile, attribute, value and unbroken span of time.
      {{ doc('by_merging') }}

      The rows with `valid_from <= T`, and `valid_to` null or after T, are what `profile_attributes` would hold had only
      the deliveries up to T been imported, under today's rules, matching and consent. It is worked out when it is read.
    config: {contract: {enforced: true}}
    columns:
      - {name: profile_id, data_type: string, description: "{{ doc('profile_id') }}"}
      - {name: attribute, data_type: string, description: "{{ doc('attribute') }}"}
      - {name: value, data_type: string, description: "{{ doc('value') }}"}
      - {name: valid_from, data_type: timestamp, description: "When the value began to hold: the `delivered_at` of the delivery that brought it."}
      - {name: valid_to, data_type: timestamp, description: "When the value ceased to hold: the `delivered_at` of the delivery that ended it. Null while it holds."}
      - {name: feed, data_type: string, description: "{{ doc('feed') }}"}
      - {name: source_file, data_type: string, description: "{{ doc('source_file') }}"}
      - {name: line_number, data_type: bigint, description: "The line that first gave the value. Of a sum, the last that went into it."}

  - name: page_attributes
    description: |
      What people have looked at, from `pages` feeds: one row per profile, page attribute and value. Values only
      accumulate. {{ doc('by_matching') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [profile_id, attribute, value]}}}]
    columns:
      - {name: profile_id, data_type: string, description: "{{ doc('profile_id') }}"}
      - {name: attribute, data_type: string, description: "{{ doc('attribute') }}"}
      - {name: value, data_type: string, description: "{{ doc('value') }}"}
      - {name: first_seen_date, data_type: date, description: "The date of the first delivery with this value for the person."}
      - {name: last_seen_date, data_type: date, description: "The date of the last delivery with this value for the person."}
      - {name: seen_count, data_type: bigint, description: "The number of the person's lines with this value."}

  - name: attributes
    description: |
      Which attributes there are, and how many hold each: one row per scope and attribute that an imported file has
      delivered. {{ doc('by_merging') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [scope, attribute]}}}]
    columns:
      - {name: scope, data_type: string, description: "What the attribute describes: a `user`, a `page` or a `group`."}
      - {name: attribute, data_type: string, description: "{{ doc('attribute') }}"}
      - {name: display_name, data_type: string, description: "A label for people: from `attribute_settings`, else the attribute's name."}
      - {name: holder_count, data_type: bigint, description: "The number of profiles or groups that have a value for the attribute now."}
      - {name: last_delivery_date, data_type: date, description: "The date of the last delivery that had a value for the attribute."}

  - name: transactions
    description: |
      What people spent, day by day: one row per accepted line of a `transactions` feed. Two equal lines are two
      transactions. {{ doc('by_own_fields') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [record_id]}}}]
    columns:
      - {name: profile_id, data_type: string, description: "{{ doc('profile_id') }}"}
      - {name: txn_date, data_type: date, description: "The day of the transaction. It must be the delivery's date, or at most `max_txn_age_days` before. {{ doc('required_field') }}"}
      - {name: txn_price, data_type: "decimal(24,6)", description: "The price of what was bought: a number without a currency sign, to six places. Nothing multiplies it by `txn_qty`, so it is per unit if the sender's is. {{ doc('required_field') }}"}
      - {name: txn_qty, data_type: "decimal(24,6)", description: "How many units the transaction was for. It may be a fraction. {{ doc('required_field') }}"}
      - {name: properties, data_type: json, description: "The line's other fields, as a JSON object."}
      - {name: feed, data_type: string, description: "{{ doc('feed') }}"}
      - {name: source_file, data_type: string, description: "{{ doc('source_file') }}"}
      - {name: line_number, data_type: bigint, description: "{{ doc('line_number') }}"}
      - {name: archive_member, data_type: string, description: "{{ doc('archive_member') }}"}
      - {name: record_id, data_type: bigint, description: "{{ doc('record_id') }}"}

  - name: user_matches
    description: |
      On which devices a person was seen, from `user_matches` feeds: one row per distinct pair of a first-party id and a
      device. {{ doc('by_own_fields') }}

      - `seen_at`: The field that tells when a line's id was seen on its device. It defaults to the time of the
        delivery. {{ doc('own_field') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [id_type, id_value, device_id]}}}]
    columns:
      - {name: id_type, data_type: string, description: "{{ doc('id_type') }}"}
      - {name: id_value, data_type: string, description: "{{ doc('id_value') }}"}
      - {name: device_id, data_type: string, description: "{{ doc('about_device_id') }} {{ doc('required_field') }}"}
      - {name: first_seen_at, data_type: timestamp, description: "When the id was first seen on the device: the earliest `seen_at`."}
      - {name: last_seen_at, data_type: timestamp, description: "When the id was last seen on the device: the latest `seen_at`."}

  - name: user_match_report
    description: |
      How many people can be reached on a device: one row per id type in `user_matches` and window of days.
      {{ doc('by_own_fields') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [id_type, window_days]}}}]
    columns:
      - {name: id_type, data_type: string, description: "{{ doc('id_type') }}"}
      - {name: window_days, data_type: integer, description: "The window: 30 or 90 days back from the var `as_of`, else from the latest run."}
      - {name: matched_users, data_type: bigint, description: "The number of distinct ids that were seen on a device in the window."}
      - {name: matched_devices, data_type: bigint, description: "The number of distinct devices on which ids were seen in the window."}

  - name: device_attributes
    description: |
      What is known of each device's owner: one row per device, profile, attribute and value. A profile's attributes go
      on its own device ids, and on the devices whose latest match it is. A device that denies a purpose which a feed
      requires is left out. {{ doc('by_merging') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [device_id, profile_id, attribute, value]}}}]
    columns:
      - {name: device_id, data_type: string, description: "{{ doc('about_device_id') }}"}
      - {name: profile_id, data_type: string, description: "{{ doc('profile_id') }}"}
      - {name: attribute, data_type: string, description: "{{ doc('attribute') }}"}
      - {name: value, data_type: string, description: "{{ doc('value') }}"}

  - name: identity_conflicts
    description: |
      Ids that came with two people, such as a shared email: one row per id and other profile that it was delivered
      with. {{ doc('by_matching') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [id_type, id_value, other_profile_id]}}}]
    columns:
      - {name: id_type, data_type: string, description: "{{ doc('id_type') }}"}
      - {name: id_value, data_type: string, description: "{{ doc('id_value') }}"}
      - {name: profile_id, data_type: string, description: The profile that owns the id.}
      - {name: other_profile_id, data_type: string, description: The profile that it was also delivered with.}

  - name: former_profile_ids
    description: |
      Where a profile id went: one row per id that may have gone in a merge, with the one that took its place.
      {{ doc('by_matching') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [former_profile_id]}}}]
    columns:
      - {name: former_profile_id, data_type: string, description: An id that is no longer in `profiles`.}
      - {name: profile_id, data_type: string, description: "{{ doc('profile_id') }}"}

  - name: address_consents
    description: |
      The table to mail from: one row per email address or phone number of a profile, and purpose.
      {{ doc('by_consent') }}
    config: {contract: {enforced: true}}
    data_tests: [{one_row_per: {arguments: {columns: [id_type, id_value, purpose]}}}]
    columns:
      - {name: profile_id, data_type: string, description: "{{ doc('profile_id') }}"}
      - {name: id_type, data_type: string, description: "{{ doc('id_type') }}"}
      - {name: id_value, data_type: string, description: "{{ doc('id_value') }}"}
      - {name: purpose, data_type: string, description: "{{ doc('about_purpose') }}"}
      - {name: is_granted, data_type: boolean, description: "Whether the address may be used for the purpose: both the profile and the lines for this address grant."}
