"""Reads what the report shows. Every list has a limit, so the file stays small however large the warehouse is."""

from typing import Any

from duckdb import DuckDBPyConnection

from firstparty.warehouse.sql import fetch

MAX_ROWS = 10_000
MAX_GROUPS_PER_REASON = 12

# A line of a held or retracted file is matched with nobody.
FILES = """
    select *,
        case when status = 'imported' then lines_accepted - lines_unmatched end as lines_matched,
        lines_matched - lines_without_consent as lines_consented
    from import_files
"""
TOTALS = f"""
    select (select count(*) from profiles) as profile_count,
        (select count(*) from identity_conflicts) as conflict_count,
        count(*) as file_count,
        count(*) filter (where status = 'imported') as imported_count,
        coalesce(cast(sum(lines_read) filter (where status in ('imported', 'held')) as bigint), 0) as lines_read,
        coalesce(cast(sum(lines_rejected) filter (where status in ('imported', 'held')) as bigint), 0) as lines_rejected
    from ({FILES})
"""
REJECTS = f"""
    with problems as (
        select *, {{is_new}} as is_new, (file_id, source_file, archive_member, line_number) as place
        from rejected_lines
    )
    select reason, feed, field, count(distinct place) as line_count,
        count(distinct place) filter (where is_new) as new_count, count(distinct file_id) as file_count,
        min_by(
            struct_pack(source_file, line_number, message := left(message, 300), line := left(line, 300)),
            (not is_new, -file_id, line_number, message), 3
        ) as examples,
        count(*) over (partition by reason) as group_count,
        cast(sum(line_count) over (partition by reason) as bigint) as reason_count
    from problems
    group by reason, feed, field
    qualify row_number() over (partition by reason order by new_count desc, line_count desc, feed, field)
        <= {MAX_GROUPS_PER_REASON}
    order by sum(new_count) over (partition by reason) desc, reason_count desc, reason, new_count desc, line_count desc,
        feed, field
"""
IS_NEW = """
    (file_id, source_file, coalesce(archive_member, ''), line_number)
    in (select file_id, source_file, coalesce(archive_member, ''), line_number from dry_run.dry_run_rejects)
"""
LISTS = {
    "files": f"{FILES} order by status in ('failed', 'held') desc, run_id desc, delivered_at desc, file_id desc",
    "runs": """
        select import_runs.*, count(file_id) as file_count, cast(coalesce(sum(lines_read), 0) as bigint) as lines_read,
            cast(coalesce(sum(lines_rejected), 0) as bigint) as lines_rejected
        from import_runs left join import_files using (run_id)
        group by all order by run_id desc
    """,
    "warnings": """
        select feed, warning, count(source_file) as file_count, max(source_file) as source_file,
            max_by(message, coalesce(source_file, '')) as message
        from import_warnings group by all order by all
    """,
    "attributes": "from attributes order by scope desc, holder_count desc, lower(attribute)",
    "feed_matches": f"""
        select feed, cast(sum(columns('^lines_(read|accepted|matched|consented)$')) as bigint) as "lines_\\1"
        from ({FILES}) where status = 'imported' group by feed order by feed
    """,
    "id_types": """
        select id_type, count(distinct profile_id) as profile_count from profile_identifiers
        group by id_type order by profile_count desc, id_type
    """,
    "device_matches": "from user_match_report order by all",
}
DAYS = """
    select feed, delivery_date as day, cast(sum(lines_read) as bigint) as lines_read,
        cast(sum(lines_rejected) as bigint) as lines_rejected
    from import_files where status in ('imported', 'held') group by all
"""
LATEST_FILES = """
    select max_by(file_id, (delivered_at, file_id)) as file_id from import_files
    where status = 'imported' and lines_accepted > 0 group by feed order by feed
"""


def read_report(connection: DuckDBPyConnection, dry_run: dict[str, Any] | None) -> dict[str, Any]:
    """`dry_run` is the summary of the dry run that has just built the tables, if one has."""
    field_stats = (dry_run or {}).get("field_stats") or [
        stats
        for file in fetch(connection, LATEST_FILES)  # One at a time, the view reads only that file's lines.
        for stats in fetch(connection, "from field_stats where file_id = ? order by lower(field)", file["file_id"])
    ]
    return {name: fetch(connection, f"{sql} limit {MAX_ROWS}") for name, sql in LISTS.items()} | {
        "totals": fetch(connection, TOTALS)[0],
        "rejects": fetch(connection, REJECTS.format(is_new=IS_NEW if dry_run else "false")),
        "field_stats": field_stats[:MAX_ROWS],
        "accepted_counts": dict(connection.execute("select file_id, lines_accepted from import_files").fetchall()),
        "days": fetch(connection, DAYS),
    }
