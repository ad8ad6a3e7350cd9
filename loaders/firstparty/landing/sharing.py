"""Stores once each text that a feed's deliveries repeat. Such lines wait in a temporary table until a commit."""

from collections.abc import Mapping

import pyarrow as pa
from duckdb import DuckDBPyConnection

# All that is stored, which on a lake is more than these tables have.
LOOKED_IN = {"raw.texts": "all_texts", "raw.own_lines": "all_own_lines"}
START = "create or replace temporary table arriving as from raw.own_lines limit 0"
# Equal text means the same only under the same header, so each layout of a feed has a pool of its own.
SHARE = """
    create or replace temporary table whole_parts as
    select part_id, footer_line_number, feed, md5(to_json((format, delimiter, header, header_line))) as layout
    from raw.parts join raw.files using (file_id)
    where part_id in (select part_id from arriving);

    insert into raw.pools
    select (select count(*) from raw.pools) + row_number() over (order by feed, layout), feed, layout, 0
    from (select distinct feed, layout from whole_parts anti join raw.pools using (feed, layout));

    -- A footer's row means something else than the same text further up.
    insert into raw.own_lines
    select arriving.* from arriving join whole_parts using (part_id) where line_number >= footer_line_number;

    create or replace temporary view pooled as
    select arriving.rowid as row_id, arriving.*, pool_id
    from arriving join whole_parts using (part_id) join raw.pools using (feed, layout)
    where footer_line_number is null or line_number < footer_line_number;

    create or replace temporary view known_texts as
    from all_texts where pool_id in (select pool_id from whole_parts join raw.pools using (feed, layout));

    insert into raw.texts
    with first_rows as (
        select min(row_id) as row_id, pool_id, row_number() over (order by min(row_id)) as number
        from pooled anti join known_texts using (pool_id, line)
        group by pool_id, line
    )
    select (select max(last_text_id) from raw.pools) + number, pool_id, line, cells
    from arriving join first_rows on arriving.rowid = first_rows.row_id;

    -- The models store their work under a text's number, so that of a deleted text is not used again.
    update raw.pools set last_text_id = greatest(last_text_id, (select max(text_id) from raw.texts));

    -- In this order the numbers take a byte or two a line.
    insert into raw.shared_lines
    select part_id, line_number, text_id from pooled join known_texts using (pool_id, line)
    order by part_id, line_number;

    delete from arriving where part_id in (select part_id from whole_parts);
"""
DELETE_PARTS = [
    """
    delete from raw.texts where text_id in (
        select text_id from raw.shared_lines where list_contains($1, part_id)
        except
        select text_id from raw.shared_lines where not list_contains($1, part_id)
    )
    """,
    *(f"delete from raw.{table} where list_contains($1, part_id)" for table in ("shared_lines", "own_lines", "parts")),
]


def look_also_in(connection: DuckDBPyConnection, others: Mapping[str, str]) -> None:
    """`others` has the SQL of more rows, by table. The first call counts."""
    for table, view in LOOKED_IN.items():
        more = f"union all by name from {others[table]}" if table in others else ""
        connection.execute(f"create temporary view if not exists {view} as from {table} {more}")


class Arrivals:
    def __init__(self, connection: DuckDBPyConnection) -> None:
        self.connection = connection
        self.part_ids: set[int] = set()
        connection.execute(START)
        look_also_in(connection, {})

    def add(self, lines: pa.Table) -> None:
        self.part_ids.add(lines["part_id"][0].as_py())
        self.connection.register("batch", lines).execute("insert into arriving by name from batch")

    def drop_after(self, part_id: int) -> None:
        """The lines of a file that failed."""
        if any(one > part_id for one in self.part_ids):
            self.connection.execute("delete from arriving where part_id > ?", [part_id])

    def store(self) -> None:
        """Those of the parts that are in raw.parts, in the caller's transaction."""
        if self.part_ids:
            self.connection.execute(SHARE)
            self.part_ids = {one for (one,) in self.connection.sql("select distinct part_id from arriving").fetchall()}
            if not self.part_ids:  # Deleted rows would keep their memory.
                self.connection.execute(START)
