"""What the ledger knows of one feed's files. It answers from memory: a listing may have many thousands of them."""

from collections import defaultdict
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from duckdb import DuckDBPyConnection

from firstparty.config.feeds import Feed
from firstparty.landing import raw
from firstparty.landing.finding import FoundFile, Listing, list_source
from firstparty.landing.readiness import FILE_CHANGED
from firstparty.landing.unfinished import EMPTY_HASH, UNFINISHED
from firstparty.sources.base import Entry
from firstparty.sources.source import Source

FINAL_REASONS = ("same_file", "pruned")
# A row that waits is written again only when its file, or its reason, has changed.
WAITING_SINCE = """
    select file_id, runs.started_at from raw.files inner join raw.runs as runs using (run_id)
    where feed = ? and files.status = 'waiting'
"""


@dataclass(frozen=True)
class Row:
    file_id: int
    first_version_id: int
    source: str
    source_file: str
    uri: str
    stamp: str
    modified_at: datetime
    listed_at: datetime
    status: str
    reason: str | None
    message: str | None
    content_hash: str | None
    byte_count: int | None
    place_id: int  # shared by versions that replace each other
    completes_place_id: int | None
    is_retracted: bool
    is_pruned: bool
    is_sealed: bool  # `prune` has deleted lines that it made needless

    @property
    def is_empty(self) -> bool:
        return (self.content_hash or "").startswith(EMPTY_HASH)


@dataclass(frozen=True)
class History:
    """What the ledger knows of a listed file. A retracted version counts only for knowing it again."""

    landed: Row | None  # its latest landed version
    unlanded: Row | None  # its version that failed, waits or was skipped
    retracted: Row | None  # its retracted version, unless a later one has landed
    namesakes: list[Row]  # the `landed` and `retracted` of its name in each source, its own first

    @property
    def first_version_id(self) -> int | None:
        row = self.landed or self.retracted or self.unlanded
        return row.first_version_id if row else None


class KnownFiles:
    def __init__(self, connection: DuckDBPyConnection, name: str, feed: Feed) -> None:
        self.name, self.feed = name, feed
        self.rows_by_name: dict[str, list[Row]] = defaultdict(list)
        self.read(connection)

    def read(self, connection: DuckDBPyConnection) -> None:
        retractions, prunings = raw.retractions(connection), raw.prunings(connection)
        self.rows_by_name.clear()
        for row in raw.files_of(connection, self.name):
            row |= {"is_retracted": row["file_id"] in retractions, "place_id": raw.place_of(row)}
            row |= {"is_pruned": row["file_id"] in prunings, "is_sealed": False} | prunings.get(row["file_id"], {})
            values: dict[str, Any] = {field.name: row.get(field.name) for field in fields(Row)}
            self.rows_by_name[row["source_file"]].append(Row(**values))
        has_waiting = any(row.status == "waiting" for row in self.rows())
        self.waiting_since = dict(connection.execute(WAITING_SINCE, [self.name]).fetchall() if has_waiting else [])

    def listing(self, position: int, folder: Source, with_done: bool = False) -> Listing:
        """Of the feed's source at this position, from 1."""
        source = self.feed.sources[position - 1]
        rows = [] if source.is_folder else [row for row in self.rows() if row.uri == source.uri]
        last = max(rows, key=lambda row: row.file_id, default=None)
        known = Entry(folder.access.single_name, last.modified_at, last.stamp) if last else None
        return list_source(self.feed, position, folder, known, with_done)

    def rows(self) -> list[Row]:
        return [row for rows in self.rows_by_name.values() for row in rows]

    def history(self, file: FoundFile, content_hash: str | None = None) -> History:
        """Once the file's content is known, it tells apart files of one name whose sources have all moved."""
        rows = self.rows_by_name[file.name]
        all_landed = _latest([row for row in rows if row.status == "landed" and not row.is_retracted], content_hash)
        decided = _latest([row for row in rows if row.status == "landed" or row.is_retracted], content_hash)
        all_retracted = [row for row in decided if row.is_retracted]
        landed, retracted = self._own(all_landed, file), self._own(all_retracted, file)
        unlanded = self._own([row for row in rows if row.status != "landed" and not row.is_retracted], file)
        namesakes = sorted(all_landed + all_retracted, key=lambda row: row not in (landed, retracted))
        return History(landed, unlanded, retracted, namesakes)

    def row_of(self, file: FoundFile) -> Row | None:
        """The row of this very version, if an earlier run has seen it."""
        history = self.history(file)
        rows = (history.unlanded,) if history.unlanded else (history.retracted, history.landed)
        return next((row for row in rows if row and (row.uri, row.stamp) == (file.uri, file.stamp)), None)

    def seen_since(self, file: FoundFile) -> datetime | None:
        """Since when this version has been there. One that has got past `min_age_minutes` does not wait again."""
        row = self.row_of(file)
        if row and (row.status != "waiting" or row.reason in ("file_limit", UNFINISHED)):
            return datetime.min
        return self.waiting_since[row.file_id] if row else None

    def is_settled(self, file: FoundFile) -> bool:
        """Whether nothing is left to do about this version."""
        row = self.row_of(file)
        if row and row.reason == FILE_CHANGED.reason and not row.is_retracted:
            landed = self.history(file).landed
            return landed is not None and not landed.is_empty and self.feed.changed_files == "skip"
        return row is not None and (row.is_retracted or row.status == "landed" or row.reason in FINAL_REASONS)

    def _own(self, rows: list[Row], file: FoundFile) -> Row | None:
        """The row at the file's address, else one at a source that the feed has moved away from."""
        declared = [source.uri for source in self.feed.sources]
        here = [row for row in rows if row.uri == file.uri]
        moved = [row for row in rows if row.source not in declared]
        return next(iter(here + moved), None)


def _latest(rows: list[Row], content_hash: str | None) -> list[Row]:
    """The last of these versions of each file; first those with this content."""
    return sorted(
        {row.first_version_id: row for row in rows}.values(), key=lambda row: row.content_hash != content_hash
    )
