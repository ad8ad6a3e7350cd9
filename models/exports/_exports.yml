models:
  - name: ad_addresses
    description: |
      What may be sent to an advertiser: one row per layout, purpose and address. An export with that `layout` sends the
      SHA-256 of each distinct `spelling` of its audience. {{ doc('by_consent') }}
    data_tests: [{one_row_per: {arguments: {columns: [layout, purpose, id_type, id_value]}}}]
    columns:
      - {name: layout, description: "The advertiser: `google_ads` or `meta`."}
      - {name: purpose, description: "{{ doc('about_purpose') }} In lower case."}
      - {name: profile_id, description: "{{ doc('profile_id') }}"}
      - {name: id_type, description: "{{ doc('id_type') }}"}
      - {name: id_value, description: "{{ doc('id_value') }}"}
      - {name: cleaned_as, description: "Whether the address is an `email` or a `phone`."}
      - {name: spelling, description: "The address as that advertiser spells it before hashing."}

  - name: withheld_addresses
    description: |
      What an export with `requires_consent` empties, in whatever column it stands: one row per purpose and text.
      {{ doc('by_consent') }}
    data_tests: [{one_row_per: {arguments: {columns: [purpose, address, profile_id]}}}]
    columns:
      - {name: purpose, description: "{{ doc('about_purpose') }} In lower case."}
      - {name: address, description: "An address without consent, in lower case and without a leading +, or its hash, or the last 7 digits of a number."}
      - {name: profile_id, description: "For the last digits of a number, the person whose it is. Else null."}

unit_tests:
  - name: each_advertiser_gets_its_own_spelling_and_no_national_number
    model: ad_addresses
    given:
      - &id_types
        input: ref('stg_id_types')
        rows: [{id_type: email, cleaned_as: email}, {id_type: phone, cleaned_as: phone}]
      - {input: ref('int_denied_addresses'), rows: []}
      - input: ref('address_consents')
        rows:
          - {id_type: email, id_value: Jo.Ann+tea@GoogleMail.com, purpose: ads, is_granted: true}
          - {id_type: email, id_value: jo.ann+tea@example.com, purpose: ads, is_granted: true}
          - {id_type: email, id_value: unasked@example.com, purpose: ads, is_granted: false}
          - {id_type: phone, id_value: "+442079460001", purpose: ads, is_granted: true}
          - {id_type: phone, id_value: "02079460002", purpose: ads, is_granted: true}
    expect:
      rows:
        - {layout: google_ads, spelling: joann@googlemail.com}
        - {layout: meta, spelling: jo.ann+tea@googlemail.com}
        - {layout: google_ads, spelling: jo.ann+tea@example.com}
        - {layout: meta, spelling: jo.ann+tea@example.com}
        - {layout: google_ads, spelling: "+442079460001"}
        - {layout: meta, spelling: "442079460001"}

  - name: a_denial_of_another_address_with_the_same_spelling_wins_for_its_purpose
    model: ad_addresses
    given:
      - *id_types
      - {input: ref('int_denied_addresses'), rows: [{id_type: email, id_value: joann@gmail.com, purpose: ads}]}
      - input: ref('address_consents')
        rows:
          - {id_type: email, id_value: jo.ann@gmail.com, purpose: Ads, is_granted: true}
          - {id_type: email, id_value: jo.ann@gmail.com, purpose: news, is_granted: true}
    expect:
      rows: [{layout: meta, purpose: ads}, {layout: meta, purpose: news}, {layout: google_ads, purpose: news}]
