# The macros that a processor may call. `firstparty docs` shows no others of macros/core/.
macros:
  - name: feed_records
    description: >
      What a processor selects from, as in `feed_records('crm', ['Email'], lists=['Tags'])`: `record_id` and the named
      fields of the feed's records, as text. An empty or absent field is null.
  - name: clean_email
    description: An email address, trimmed and in lower case. It takes a SQL expression as text, as in `clean_email('email')`.
  - name: hash_email
    description: The SHA-256 of the clean email address in hex, which is an id of the type `hem`.
  - name: parse_number
    description: A decimal with six places from text, as in `parse_number('price', ',', '.')`. Null if it is no number.
  - name: parse_date
    description: A date from text, as in `parse_date('born', 'dd.MM.yyyy')`. Null if it does not fit.
  - name: parse_timestamp
    description: >
      A timestamp in UTC from text, as in `parse_timestamp('seen', 'dd.MM.yyyy HH:mm', timezone='Europe/Oslo')`. Null if
      it does not fit.
