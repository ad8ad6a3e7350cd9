"""Reads all that bears on one person from the views in models/core/explanations/. It is also what `--json` prints."""

from typing import Any

from duckdb import DuckDBPyConnection

from firstparty.people.finding import Id, erased_at, ids_of_person
from firstparty.people.grounds import read_grounds
from firstparty.people.scanning import MAX_IN_A_PATTERN, whole_words
from firstparty.warehouse.sql import fetch

# Up to so many lines or values are all listed. Of more, the latest few of each sort are, and the rest is counted.
MAX_LISTED, LATEST_COUNT = 1000, 10

FOUND = """
    create temporary table found as
    with given as (select unnest($1::uuid[]) as id_key, unnest($2::varchar[]) as id_type, unnest($3) as id_value),
    lower_ids as (select record_id, unnest(ids[2:]) as id from intermediate.int_records where len(ids) > 1)
    select record_id from intermediate.int_records where user_key in (select id_key from given)
    union
    select record_id from lower_ids semi join (
        -- A masked line has the keys in the place of the values.
        select id_type, unnest([id_value, id_key::varchar]) as id_value from given
    ) as spelled on id.id_type = spelled.id_type and id.id_value = spelled.id_value
    union
    select record_id from intermediate.int_records as records join raw.lines using (part_id, line_number)
    where (is_malformed or is_filtered or user_key is null) and regexp_matches(line, $4)
    union
    select record_id from intermediate.int_device_matches where list_contains($5::varchar[], device_id)
"""
OWN_AND_OTHER_LINES = """
    create temporary table lines as
    select feed, kind, source_file, line_number, outcome, why, record_id, apply_order,
        case when not list_contains($1::varchar[], profile_key::varchar) then profile_key::varchar end
            as other_profile_id
    from explanations.explained_lines where record_id in ({record_ids})
"""
VALUES = f"""
    select attribute, value, strategy, feed, source_file, line_number, outcome, record_id,
        count(*) over (partition by attribute, outcome) as like_count
    from explanations.explained_values where record_id in ({{record_ids}})
    qualify count(*) over () <= {MAX_LISTED} or {LATEST_COUNT} >= row_number() over (
        partition by attribute, outcome order by step desc, apply_order desc, value_position desc
    )
    order by lower(attribute), step nulls first, apply_order, value_position
"""
LINES = f"""
    select * exclude (apply_order) from lines
    qualify count(*) over () <= {MAX_LISTED}
        or record_id in (select unnest($1::bigint[]))
        or {LATEST_COUNT} >= row_number() over (
            partition by feed, outcome, other_profile_id is null order by apply_order desc
        )
    order by apply_order, record_id
"""
LINE_COUNTS = """
    select feed, if(other_profile_id is null, outcome, 'of_another') as outcome, count(*) as line_count
    from lines group by all order by all
"""
OF_THE_PROFILE = "where profile_id in (select unnest($1::varchar[]))"
QUERIES = {
    "attributes": f"select attribute, value from profile_attributes {OF_THE_PROFILE} order by lower(attribute), value",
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
    connection.execute("set variable profile_id = ?", [next(iter(profiles), "")])
    _find_lines(connection, ids, profiles, is_device)
    values = fetch(connection, VALUES.format(record_ids=_listed(connection, "lines where other_profile_id is null")))
    value_counts = {(one["attribute"], one["outcome"]): one.pop("like_count") for one in values}
    deciding = [one["record_id"] for one in values if one["outcome"] in ("counts", "clears")]
    grounds = read_grounds(connection, profiles, MAX_LISTED)
    joins = [link for link in grounds["links"] if link["made_by"] != "owner"]
    deciding += [one["record_id"] for one in [*joins, *grounds["consents"], *grounds["address_consents"]]]
    return {
        "id_type": given.id_type,
        "id_value": given.id_value,
        "profile_id": next(iter(profiles), None),
        "erased_at": erased_at(connection, given),
        "ids": [{"id_type": one.id_type, "id_value": one.id_value} for one in ids if str(one.profile_key) in profiles],
        **fetch(connection, TOTALS, profiles)[0],
        **{name: fetch(connection, sql, profiles) for name, sql in QUERIES.items()},
        **grounds,
        "values": values,
        "value_counts": [
            {"attribute": attribute, "outcome": outcome, "value_count": count}
            for (attribute, outcome), count in value_counts.items()
        ],
        "lines": fetch(connection, LINES, deciding),
        "line_counts": fetch(connection, LINE_COUNTS),
        "unread_files": fetch(connection, UNREAD_FILES),
    }


def _find_lines(connection: DuckDBPyConnection, ids: list[Id], profiles: list[str], is_device: bool) -> None:
    columns = [[str(one.id_key) for one in ids], [one.id_type for one in ids], [one.id_value for one in ids]]
    texts = whole_words([one.id_value for one in ids[:MAX_IN_A_PATTERN]])
    connection.execute(FOUND, [*columns, texts, [ids[0].id_value] * is_device])
    connection.execute(OWN_AND_OTHER_LINES.format(record_ids=_listed(connection, "found")), [profiles])


def _listed(connection: DuckDBPyConnection, lines: str) -> str:
    """A few as constants, which DuckDB takes down into a view's scans."""
    query = f"select record_id from {lines}"
    found = connection.execute(f"{query} limit {MAX_LISTED + 1}").fetchall()
    return query if len(found) > MAX_LISTED else ", ".join(str(record_id) for (record_id,) in found) or "null"
