"""Words for `rejected_lines`: what is wrong with a line, and what to do about each reason."""

# A message without the names of id fields and the closing advice on settings, which a file's sender does not have.
PROBLEM = r"""
    regexp_replace(
        regexp_replace(message, '^(The line has no id) in "[^"]*"( or "[^"]*")*', '\1'),
        '\. [A-Z][^".]*(?:`|seeds/)[^"]*$', '.'
    )
"""

HINTS = {
    "malformed_line": (
        "The line breaks its format: look for a stray separator or quote, and ask the sender to quote such values. "
        "If every line does, check the feed's `format` and `delimiter`, and then `firstparty reload` it."
    ),
    "line_too_long": "A quote that is never closed can join many lines into one. Else ask the sender to split it.",
    "value_too_long": "A caret value must have under 255 characters. Longer ones fit in CSV or JSON lines.",
    "invalid_value": (
        "Correct the field's `cast_to` or `date_format` in seeds/field_rules.csv, or the feed's `decimal_separator`. "
        "Text that means no value belongs in the feed's `null_values`. The next run takes these lines in."
    ),
    "missing_field": (
        "If the file calls the field something else, add a `rename` rule to seeds/field_rules.csv. If it may be empty, "
        "take it out of the feed's `required` or of seeds/event_specs.csv."
    ),
    "missing_id": "Check that the feed's `ids` names the columns as they are after the rules, or add another id type.",
    "invalid_id": (
        "The id is in seeds/blocked_ids.csv, is not of its type in seeds/id_types.csv, or has lost its digits in a "
        "spreadsheet. For that, ask the sender to save the column as text."
    ),
    "pii": "Ask the sender to leave it out, `delete` the field by a rule, or hash the address in a processor.",
    "wrong_txn_date": "A transaction belongs in the folder of its own day. For a backfill, raise `max_txn_age_days`.",
}
