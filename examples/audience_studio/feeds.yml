# A publisher's imports into Salesforce Audience Studio. docs/coming-from.md explains the choices.
# To read the bucket itself, write a source as s3://BUCKET/uploads/userattributes/.
feeds:
  # Each line is all that is known of its user. Users who are not sent keep what they have.
  userattributes: &caret
    kind: users
    sources: [drop/userattributes/]
    mode: replace
    format: caret                 # plain, .gz or .lzo
    id_type: customer_id          # the first-party id, or bridge key
    dated_folders: true
    max_late_days: 0              # a file that comes after its folder's day is skipped
    pii: reject
    requires_consent: collection

  # A feed has one id type, so each type has its own.
  userattributes_kuid: {<<: *caret, sources: [drop/userattributes_kuid/], id_type: kuid}
  userattributes_idfa: {<<: *caret, sources: [drop/userattributes_idfa/], id_type: idfa}
  userattributes_aaid: {<<: *caret, sources: [drop/userattributes_aaid/], id_type: aaid}
  userattributes_hem: {<<: *caret, sources: [drop/userattributes_hem/], id_type: hem}

  # The full refresh: whoever is missing from the latest day loses these attributes.
  firstpartydata: {<<: *caret, sources: [drop/firstpartydata/], mode: snapshot}

  pageattributes: {<<: *caret, sources: [drop/pageattributes/], kind: pages, mode: incremental}
  transactiondata: {<<: *caret, sources: [drop/transactiondata/], kind: transactions, mode: incremental}

  # The match table, which the tag used to fill: export it from your own logins.
  matches:
    kind: user_matches
    sources: [drop/matches/]
    ids: {customer_id: customer_id}

  # A line has whichever id is known, and a column per purpose.
  consent:
    kind: consent
    sources: [drop/consent/]
    ids: {customer_id: customer_id, hem: hem, kuid: kuid, idfa: idfa, aaid: aaid}
