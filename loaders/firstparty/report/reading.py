"""Reads what the report shows. Every list has a limit, however large the warehouse is."""

from typing import Any

from duckdb import DuckDBPyConnection

from firstparty.report.rejects import read_rejects
from firstparty.warehouse.sql import fetch

MAX_ROWS = 10_000
MAX_CONFLICTS = 1_000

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
# A profile goes by its best id other than the one in conflict. One that is not listed has none.
CONFLICTS = f"""
    with conflicts as (from identity_conflicts order by all limit {MAX_CONFLICTS}),
    ids as (
        select profile_id,
            min_by(struct_pack(id_type, id_value), (id_rank, id_value), 2)
                || [struct_pack(id_type := 'profile_id', id_value := profile_id)] as best
        from profile_identifiers inner join staging.stg_id_types using (id_type)
        where profile_id in (select unnest([profile_id, other_profile_id]) from conflicts)
        group by profile_id
    )
    select id_type, id_value,
        [id for id in coalesce(owners.best, [{{id_type: 'profile_id', id_value: conflicts.profile_id}}])
            if id <> struct_pack(id_type, id_value)][1] as owner,
        coalesce(others.best[1], {{id_type: 'profile_id', id_value: other_profile_id}}) as other
    from conflicts
    left join ids as owners on conflicts.profile_id = owners.profile_id
    left join ids as others on conflicts.other_profile_id = others.profile_id
    order by all
"""
LISTS = {
    # The feeds take turns, so that the report has room for the latest files of each.
    "files": f"""
        select *, count(*) over (partition by feed, source_file) = 1 as goes_by_name,
            row_number() over (
                order by status in ('failed', 'held') desc, run_id desc, delivered_at desc, file_id desc
            ) as place
        from ({FILES})
        left join (select file_id, max(message) as advice from needs_attention group by file_id) using (file_id)
        order by row_number() over (
            partition by feed, status in ('failed', 'held') order by run_id desc, delivered_at desc, file_id desc
        ), place
    """,
    "conflicts": CONFLICTS,
    "export_runs": "from export_runs order by exported_at desc, export",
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
        **read_rejects(connection, is_dry=bool(dry_run)),
        "field_stats": field_stats[:MAX_ROWS],
        "accepted_counts": dict(connection.execute("select file_id, lines_accepted from import_files").fetchall()),
        "days": fetch(connection, DAYS),
    }
