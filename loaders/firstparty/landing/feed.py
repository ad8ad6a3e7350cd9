"""Lands one feed: compares its listings with the ledger, and takes each new file in a transaction of its own."""

import hashlib
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from duckdb import DuckDBPyConnection

from firstparty.config.feeds import Feed, SourceSettings
from firstparty.errors import FileError, SourceError
from firstparty.formats.unpacking import unpack
from firstparty.landing import raw
from firstparty.landing.finding import FoundFile, list_source
from firstparty.landing.ledger import History, Ledger
from firstparty.landing.lines import write_parts
from firstparty.landing.readiness import Outcome, Readiness
from firstparty.sources import hide_variables
from firstparty.terminal import counted

SECONDS_BETWEEN_REPORTS = 3
FILE_CHANGED = Outcome(
    "skipped",
    "file_changed",
    "A file of this name has landed, and its content has changed since. "
    "Give the new version another name, or set `changed_files: import`.",
)


class FeedLanding:
    def __init__(
        self,
        connection: DuckDBPyConnection,
        run: raw.Run,
        name: str,
        feed: Feed,
        scratch: Path,
        say: Callable[[str], None],
    ) -> None:
        self.connection, self.run, self.name, self.feed, self.scratch = connection, run, name, feed, scratch
        self.say: Callable[[str], None] = lambda message: say(f"{name}: {message}")
        self.ledger = Ledger(connection, run, name, feed)

    def land(self, project_folder: Path) -> None:
        self.connection.execute("delete from raw.listings where feed = ?", [self.name])
        listings = [
            self._list(source, position, project_folder) for position, source in enumerate(self.feed.sources, 1)
        ]
        if None in listings and self.feed.mode == "snapshot":
            return  # The other sources' parts would pass for the whole snapshot.
        listed = [file for files in listings for file in files or []]
        readiness = Readiness(self.feed, listed, self.run.started_at)
        for files in listings:
            taken_count = 0
            for file in files or []:
                history = self.ledger.history(file)
                if not self._is_settled(file, history):
                    taken_count += self._take(file, history, readiness.obstacle(file, taken_count))
            self.ledger.reload()
        if None not in listings:
            self._give_up_all_but({file.uri for file in listed})

    def _list(self, source: SourceSettings, position: int, project_folder: Path) -> list[FoundFile] | None:
        place = {"feed": self.name, "source": source.uri, "run_id": self.run.run_id}
        try:
            listing = list_source(self.feed, source, position, project_folder)
            # A single file that was never there is more likely a typing mistake than a late delivery.
            if not (source.is_folder or listing.files or any(row.uri == source.uri for row in self.ledger.rows())):
                raise SourceError("No such file. The address of a folder ends in /")
        except SourceError as error:
            cause = hide_variables(str(error), source.uri)
            raw.insert(self.connection, "listings", **place, error=cause)
            self.say(f"{source.uri} cannot be listed: {cause}")
            return None
        raw.insert(
            self.connection, "listings", **place, seen_count=listing.seen_count, matching_count=len(listing.files)
        )
        return listing.files

    def _is_settled(self, file: FoundFile, history: History) -> bool:
        """Whether an earlier run has read this very version, and nothing is left to do about it."""
        row = history.unlanded or history.landed
        if not row or (row.uri, row.stamp) != (file.uri, file.entry.stamp):
            return False
        if row.reason == FILE_CHANGED.reason:
            return not self.feed.imports_changed_files(file.source)
        return row.status == "landed" or row.reason == "same_file"

    def _take(self, file: FoundFile, history: History, obstacle: Outcome | None) -> bool:
        """Returns whether it counts towards `max_files`. A failure does not, or it could block the rest for good."""
        # A known name is read whatever its time: only its content tells whether it is new.
        if obstacle and not history.namesakes:
            self.ledger.set_aside(file, history, obstacle)
            return False
        try:
            with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
                return self._fetch_and_land(file, obstacle, Path(folder, "fetched"))
        except FileError as error:
            failure = Outcome("failed", error.reason, str(error))
        except (SourceError, OSError) as error:
            cause = hide_variables(str(error), file.source.uri)
            failure = Outcome("failed", "unreadable", f"It cannot be fetched: {cause}. The next run tries again.")
        self.ledger.set_aside(file, history, failure)
        self.say(f"{file.name} failed ({failure.reason}). {failure.message}")
        return False

    def _fetch_and_land(self, file: FoundFile, obstacle: Outcome | None, fetched: Path) -> bool:
        file.folder.fetch(file.entry, fetched)
        with fetched.open("rb") as content:
            content_hash = hashlib.file_digest(content, "sha256").hexdigest()

        history = self.ledger.history(file, content_hash)
        twin = next((row for row in history.namesakes if row.content_hash == content_hash), None)
        if twin and twin is history.landed:
            self.ledger.recognise(file, twin, history.unlanded)
            return False
        if twin and not history.landed:
            obstacle = Outcome("skipped", "same_file", f"It has the name and content of {twin.uri}, which has landed.")
        elif history.landed and not self.feed.imports_changed_files(file.source):
            obstacle = FILE_CHANGED
        if obstacle:
            self.ledger.set_aside(file, history, obstacle)
            return False

        parts = unpack(fetched, file.name, file.source.compression or self.feed.compression, self.feed.max_file_gb)
        with raw.transaction(self.connection):
            file_id = self.ledger.record_landing(file, history, content_hash)
            line_count = write_parts(self.connection, file_id, parts, self.feed, self._progress(file))
        self.say(f"{file.name} landed, {counted(line_count, 'line')}")
        return True

    def _progress(self, file: FoundFile) -> Callable[[int], None]:
        reported_at = time.monotonic()

        def report(line_count: int) -> None:
            nonlocal reported_at
            if time.monotonic() - reported_at > SECONDS_BETWEEN_REPORTS:
                reported_at = time.monotonic()
                self.say(f"{file.name}, {line_count:,} lines so far")

        return report

    def _give_up_all_but(self, listed_uris: set[str]) -> None:
        """A file that left its source before it could land stops asking for attention, unless a snapshot lacks it."""
        for row in self.ledger.rows():
            is_open = row.status == "waiting" or (row.status == "failed" and self.feed.mode != "snapshot")
            if is_open and row.uri not in listed_uris:
                message = f"It is no longer among the feed's files. Before that it was {row.status} ({row.reason})."
                self.ledger.give_up(row, Outcome("skipped", "gone", message))
