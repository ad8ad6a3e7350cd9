"""Reads all that bears on one person from the views in models/core/explanations/. It is also what `--json` prints."""

from typing import Any

from duckdb import DuckDBPyConnection

from firstparty.people.finding import erased_at, ids_of_person
from firstparty.people.scanning import whole_words
from firstparty.warehouse.opening import fetch

LINES_BY_ID = """
    select record_id from intermediate.int_records where user_key in (select unnest($1::uuid[]))
    union
    select record_id from explanations.explained_lines where len(id_keys) > 1 and list_has_any(id_keys, $1::uuid[])
    union
    select record_id from intermediate.int_records as records join raw.lines using (part_id, line_number)
    where (is_malformed or is_filtered or user_key is null) and regexp_matches(line, $2)
    union
    select record_id from intermediate.int_device_matches where list_contains($3::varchar[], device_id)
"""
LINES = """
    select feed, kind, source_file, line_number, outcome, why, record_id,
        case when not list_contains($1::varchar[], profile_key::varchar) then profile_key::varchar end
            as other_profile_id
    from explanations.explained_lines where record_id in ({record_ids})
    order by apply_order, record_id
"""
VALUES = """
    select attribute, value, strategy, feed, source_file, line_number, outcome
    from explanations.explained_values where record_id in ({record_ids})
    order by lower(attribute), apply_order, value_position
"""
OF_THE_PROFILE = "where profile_id in (select unnest($1::varchar[]))"
QUERIES = {
    "attributes": f"select attribute, value from profile_attributes {OF_THE_PROFILE} order by lower(attribute), value",
    "consents": f"select purpose, is_granted, changed_at from consents {OF_THE_PROFILE} order by all",
    "segments": f"select segment from segment_members {OF_THE_PROFILE} order by all",
}
TOTALS = f"""
    select exists (from profiles {OF_THE_PROFILE}) as is_listed,
        (select count(*) from orders {OF_THE_PROFILE}) as order_count,
        (select count(*) from transactions {OF_THE_PROFILE}) as transaction_count,
        (select count(*) from events {OF_THE_PROFILE}) as event_count,
        (select count(*) from page_attributes {OF_THE_PROFILE}) as page_value_count
"""
UNREAD_FILES = """
    select feed, source_file, status, reason from import_files
    where status in ('failed', 'waiting', 'skipped') and lines_read = 0 and reason not in ('same_file', 'replaced')
    order by delivered_at desc, feed, source_file
"""


def explain(connection: DuckDBPyConnection, id_type: str, id_value: str, is_device: bool) -> dict[str, Any]:
    ids = ids_of_person(connection, id_type, id_value)
    given = ids[0]
    # The hash of an email address may have a profile of its own, whose lines are then shown as another's.
    profiles = [str(one.profile_key) for one in ids if one.profile_key][:1]
    keys, texts = [str(one.id_key) for one in ids], whole_words([one.id_value for one in ids])
    found = _listed(fetch(connection, LINES_BY_ID, keys, texts, [given.id_value] * is_device))
    lines = fetch(connection, LINES.format(record_ids=found), profiles)
    own = _listed([line for line in lines if not line["other_profile_id"]])
    return {
        "id_type": given.id_type,
        "id_value": given.id_value,
        "profile_id": next(iter(profiles), None),
        "erased_at": erased_at(connection, given),
        "ids": [{"id_type": one.id_type, "id_value": one.id_value} for one in ids if str(one.profile_key) in profiles],
        **fetch(connection, TOTALS, profiles)[0],
        **{name: fetch(connection, sql, profiles) for name, sql in QUERIES.items()},
        "values": fetch(connection, VALUES.format(record_ids=own)),
        "lines": lines,
        "unread_files": fetch(connection, UNREAD_FILES),
    }


def _listed(lines: list[dict[str, Any]]) -> str:
    """As constants, which DuckDB takes down into a view's scans."""
    return ", ".join(str(line["record_id"]) for line in lines) or "null"
