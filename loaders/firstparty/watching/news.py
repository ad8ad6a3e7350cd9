"""Tells, without a build, whether a run would have anything to do for a feed."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from duckdb import DuckDBPyConnection

from firstparty.config.feeds import Feed
from firstparty.errors import FileError, SourceError
from firstparty.landing.fetching import fetch_entry
from firstparty.landing.finding import FoundFile
from firstparty.landing.known import KnownFiles, Row
from firstparty.landing.links import joint_hash
from firstparty.landing.readiness import TOO_NEW, Readiness
from firstparty.landing.unfinished import UNFINISHED
from firstparty.sources.base import UNSTAMPED
from firstparty.sources.kept import Keeping
from firstparty.sources.mailbox import opened_to_fetch
from firstparty.warehouse.scratch import scratch_folder
from firstparty.warehouse.sql import has_table

MAX_COMPARED_BYTES = 100 << 20  # To fetch more, only to compare it, costs about what a build does.
SETTINGS = "select max(settings) from raw.feeds where feed = ?"


@dataclass
class News:
    reason_to_run: str | None = None
    remarks: list[str] = field(default_factory=list)


@dataclass
class Memory:
    """What one feed's checks know and the ledger does not, by a file's uri."""

    touched: dict[str, str] = field(default_factory=dict)  # a new stamp with the old content
    circumstances: dict[str, list[str]] = field(default_factory=dict)  # all else that decides whether it fails


def unfinished_feeds(connection: DuckDBPyConnection) -> set[str]:
    """Those that a run has listed since the last one that ended well."""
    query = """
        select feed from raw.listings
        where run_id > (select coalesce(max(run_id), 0) from raw.runs where status in ('completed', 'partial'))
    """
    return {feed for (feed,) in connection.execute(query).fetchall()}


class Lookout(KnownFiles):
    """It reads all that it needs of the warehouse when it is made."""

    def __init__(self, connection: DuckDBPyConnection, name: str, feed: Feed, memory: Memory) -> None:
        super().__init__(connection, name, feed)
        self.memory, self.stored_settings = memory, ""
        if has_table(connection, "raw", "files"):
            [(self.stored_settings,)] = connection.execute(SETTINGS, [name]).fetchall()

    def check(self, project_folder: Path, warehouse: Path, now: datetime) -> News:
        news, files = News(), []
        with opened_to_fetch(self.feed.sources, project_folder, Keeping.beside(warehouse)) as sources:
            for position, source in enumerate(sources, 1):
                try:
                    files += self.listing(position, source).files
                except SourceError as error:
                    news.remarks.append(f"{self.feed.sources[position - 1].uri} cannot be listed: {error}.")
            if news.remarks and self.feed.mode == "snapshot":
                files = []  # A run would take none.
            readiness = Readiness(self.feed, files, now, self.seen_since)
            unsettled = [(file, readiness.obstacle(file)) for file in files if not self.is_settled(file)]
            ready = [file for file, obstacle in unsettled if not obstacle]
            eased = self._in_new_circumstances(ready)
            new = next((file for file in ready if self._is_new(file, file.uri in eased, warehouse)), None)
            # Only a run can note when such a file was first seen.
            young = [file for file, obstacle in unsettled if obstacle and obstacle.reason == TOO_NEW]
            new = new or next((file for file in young if file.entry.is_time_local and not self.row_of(file)), None)
        waiting = {obstacle.reason for _, obstacle in unsettled if obstacle and obstacle.status == "waiting"}
        waiting |= {UNFINISHED for file in ready if (row := self.row_of(file)) and row.reason == UNFINISHED}
        news.remarks += [f"Files wait ({reason})." for reason in sorted(waiting)]
        news.reason_to_run = f"{new.name} is new" if new else None
        return news

    def _in_new_circumstances(self, files: list[FoundFile]) -> set[str]:
        """The files whose feed's settings or linked files have changed since they were last seen."""
        earlier, settings = self.memory.circumstances, self.feed.model_dump_json()
        stamps = {file.uri: [linked.entry.stamp for linked in file.links if linked.entry] for file in files}
        present = {uri: [settings, *(one for one in stamps[uri] if not one.startswith(UNSTAMPED))] for uri in stamps}
        self.memory.circumstances = present
        return {uri for uri, now in present.items() if now != earlier.get(uri, [self.stored_settings, *now[1:]])}

    def _is_new(self, file: FoundFile, has_new_circumstances: bool, warehouse: Path) -> bool:
        row, history = self.row_of(file), self.history(file)
        last = history.unlanded or history.retracted or history.landed
        if last is None or (has_new_circumstances if _was_refused(last) else last.status == "waiting"):
            return True
        if not row and file.folder.holds_only_copy(file.entry):  # Only a run lets it go, even if it was only touched.
            return True
        if last.reason == "unreadable" and (row or file.stamp.startswith(UNSTAMPED)):
            return _content_hash(file, warehouse) is not None
        if row or self.memory.touched.get(file.uri) == file.stamp:
            return row is not None and not _was_refused(row)
        is_comparable = last.content_hash and (file.entry.size or 0) <= MAX_COMPARED_BYTES
        if not is_comparable or _content_hash(file, warehouse) != last.content_hash:
            return True
        self.memory.touched[file.uri] = file.stamp
        return False


def _was_refused(row: Row) -> bool:
    """Whether its content kept it from landing, and would again."""
    return row.status == "failed" or row.reason == UNFINISHED


def _content_hash(file: FoundFile, warehouse: Path) -> str | None:
    """None unless the file and its linked files can be fetched."""
    with scratch_folder(warehouse) as folder:
        try:
            copies = [(linked, fetch_entry(file, linked.entry, folder)) for linked in file.links if linked.entry]
            paired_hashes = [copy.content_hash for linked, copy in copies if linked.is_paired]
            return joint_hash(fetch_entry(file, file.entry, folder).content_hash, paired_hashes)
        except FileError:
            return None
