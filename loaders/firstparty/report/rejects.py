"""Reads the rejected lines for the report: counts by reason, and as many lines of each file as there is room for."""

from typing import Any

from duckdb import DuckDBPyConnection

from firstparty.report.hints import PROBLEM
from firstparty.warehouse.sql import count_rows, fetch

MAX_GROUPS_PER_REASON = 12  # or one for each feed, if that is more
MAX_LINES = 10_000

# The only pass over all of them: one row per text and kind of problem, with its first lines.
KINDS = """
    create or replace temporary table kinds as
    select feed, file_id, source_file, archive_member, reason, delivered_field, {is_new} as is_new,
        count(*) as problem_count, count(distinct line_number) as line_count,
        min_by(struct_pack(line_number, message, line := left(line, {width} + 1)), line_number, {count}) as lines
    from rejected_lines group by all
"""
IS_NEW = """
    (file_id, source_file, coalesce(archive_member, ''), line_number)
    in (select file_id, source_file, coalesce(archive_member, ''), line_number from dry_run.dry_run_rejects)
"""
GROUPS = f"""
    with groups as (
        select reason, feed, delivered_field, cast(sum(line_count) as bigint) as lines_in_all,
            cast(coalesce(sum(line_count) filter (where is_new), 0) as bigint) as new_count,
            count(distinct file_id) as file_count,
            min_by(lines[1].message, (not is_new, -file_id, source_file, archive_member)) as message,
            row_number() over (partition by reason, feed order by new_count desc, lines_in_all desc, delivered_field)
                as turn
        from kinds group by reason, feed, delivered_field
    )
    select *, count(*) over (partition by reason) as group_count,
        cast(sum(lines_in_all) over (partition by reason) as bigint) as reason_count
    from groups
    qualify turn = 1 or row_number() over (partition by reason order by turn, new_count desc, lines_in_all desc, feed)
        <= {MAX_GROUPS_PER_REASON}
    order by sum(new_count) over (partition by reason) desc, reason_count desc, reason, new_count desc,
        lines_in_all desc, feed, delivered_field
"""
# The files take turns, and so do the kinds of problem in a file, so that none crowds out another.
LINES = f"""
    with lines as (
        select * exclude (lines), unnest(lines, recursive := true), generate_subscripts(lines, 1) as turn_of_kind
        from kinds
    ),
    chosen as (
        select *, row_number() over (
            partition by file_id order by not is_new, turn_of_kind, line_number, source_file, archive_member, message
        ) as turn
        from lines order by turn, not is_new, file_id desc limit {MAX_LINES}
    )
    select feed, file_id, source_file, archive_member, line_number, reason, delivered_field, is_new, line,
        {PROBLEM} as problem,
        row_number() over (order by not is_new, file_id desc, source_file, archive_member, line_number, turn) as place
    from chosen order by turn, place
"""
COUNTS = "select file_id, sum(problem_count) from kinds group by file_id"


def read_rejects(connection: DuckDBPyConnection, is_dry: bool) -> dict[str, Any]:
    file_count = count_rows(connection, "from import_files where lines_rejected > 0")
    count = max(20, MAX_LINES // max(file_count, 1))
    width = 300 if file_count < 2_000 else 100  # of a line, so that each file has room for one
    connection.execute(KINDS.format(is_new=IS_NEW if is_dry else "false", count=count, width=width))
    return {
        "line_width": width,
        "rejects": fetch(connection, GROUPS),
        "rejected_lines": fetch(connection, LINES),
        "problem_counts": dict(connection.execute(COUNTS).fetchall()),
    }
