"""What a preview needs of the warehouse. It is read at once, so that no run is kept waiting."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from firstparty.config.feeds import Feed
from firstparty.landing import raw
from firstparty.landing.known import KnownFiles
from firstparty.name_order import name_order
from firstparty.previewing.bench import MAX_LINES, MAX_LINKED_LINES
from firstparty.warehouse import raw_format, scratch

Tables = dict[str, pa.Table]  # rows of `raw`, by table
FIRST_LINES = "from raw.lines where part_id = ? order by line_number limit ?"
ERASED_NAMES = """
    select distinct name_hash from raw.erased_names
    where file_id in (select file_id from raw.files where feed = ?)
"""


@dataclass(frozen=True)
class Landed:
    known: KnownFiles
    latest: dict[str, Any] | None  # the row in raw.files of the last file that landed
    tables: Tables  # with that file's first lines


def read_erased(connection: DuckDBPyConnection, feed: str) -> Tables:
    """Empty if nobody is erased."""
    if not (ids := scratch.erased_ids(connection)):
        return {}
    return {"erased_ids": ids, "erased_names": connection.sql(ERASED_NAMES, params=[feed]).to_arrow_table()}


def read_landed(connection: DuckDBPyConnection, name: str, feed: Feed) -> Landed:
    known, retracted = KnownFiles(connection, name, feed), raw.retractions(connection)
    files = raw.files_of(connection, name) if raw_format.version(connection) == raw_format.LATEST else []
    files = [file for file in files if file["status"] == "landed" and file["file_id"] not in retracted]
    latest = max(files, key=lambda file: _place(file, feed), default=None)
    return Landed(known, latest, _tables_of(connection, latest["file_id"]) if latest else {})


def _place(file: dict[str, Any], feed: Feed) -> tuple[Any, ...]:
    came_at = file["folder_date"] or file["modified_at" if feed.file_order == "modified" else "listed_at"]
    return str(came_at), name_order(file["source_file"]), file["landing_position"]


def _tables_of(connection: DuckDBPyConnection, file_id: int) -> Tables:
    queries = {
        "files": "from raw.files where file_id = $1",
        "links": "from raw.links where file_id = $1",
        "parts": """
            from raw.parts where file_id = $1 or part_id in (select part_id from raw.links where file_id = $1)
            order by part_id
        """,
    }
    tables = {table: connection.sql(query, params=[file_id]).to_arrow_table() for table, query in queries.items()}
    links = {row["part_id"]: row["link"] for row in tables["links"].to_pylist()}
    pieces, rooms = [], {None: MAX_LINES} | dict.fromkeys(links.values(), MAX_LINKED_LINES)
    for part in tables["parts"].to_pylist():
        link = None if part["file_id"] else links[part["part_id"]]
        pieces.append(connection.sql(FIRST_LINES, params=[part["part_id"], rooms[link]]).to_arrow_table())
        rooms[link] -= len(pieces[-1])
    return tables | ({"own_lines": pa.concat_tables(pieces)} if pieces else {})
