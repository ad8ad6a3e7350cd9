"""Takes one listed file into the warehouse: fetches it, tells whether it is new, and lands it in one transaction."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from firstparty.errors import FileError
from firstparty.landing.fetching import Copy, Fetcher
from firstparty.landing.finding import FoundFile
from firstparty.landing.known import Row
from firstparty.landing.ledger import Ledger
from firstparty.landing.lines import write_parts
from firstparty.landing.links import Links
from firstparty.landing.opening import parts_of
from firstparty.landing.readiness import FILE_CHANGED, Outcome
from firstparty.landing.sharing import DELETE_PARTS
from firstparty.landing.unfinished import UNFINISHED
from firstparty.terminal import counted

SECONDS_BETWEEN_REPORTS = 3


@dataclass(frozen=True)
class Fetched:
    main: Copy
    links: Links
    content_hash: str  # of this version

    def fills(self, old: Row) -> bool:
        """Whether it follows a version of no bytes, or differs only in paired files that had none."""
        if old.content_hash == self.content_hash:
            return False
        return old.is_empty or self.links.only_fills(old, self.main.content_hash)


class Intake:
    def __init__(self, ledger: Ledger, fetcher: Fetcher) -> None:
        self.ledger, self.feed, self.fetcher = ledger, ledger.feed, fetcher

    def take(self, file: FoundFile, obstacle: Outcome | None = None, is_forced: bool = False) -> bool:
        """Returns whether it landed. A forced file lands even if the ledger knows its name or content."""
        history, content_hash = self.ledger.history(file), None
        # A known name is read whatever its time: only its content tells whether it is new.
        if obstacle and (is_forced or not history.namesakes):
            self.ledger.set_aside(file, history, obstacle)
            return False
        try:
            with self.fetch(file) as copy:
                content_hash = copy.content_hash
                history = self.ledger.history(file, content_hash)
                empty = history.landed if history.landed and copy.fills(history.landed) else None
                if not is_forced and self._is_turned_away(file, content_hash, obstacle, empty is not None):
                    return False
                record = partial(self.ledger.record_filling, empty=empty) if empty else self.ledger.record_landing
                self.land(file, copy, partial(record, file, history, content_hash, copy.main.path))
                return True
        except FileError as error:
            status, verb = ("waiting", "waits") if error.reason == UNFINISHED else ("failed", "failed")
            self.ledger.set_aside(file, history, Outcome(status, error.reason, str(error)), content_hash)
            self.ledger.writer.report(f"{file.name} {verb} ({error.reason}). {error}")
            return False

    @contextmanager
    def fetch(self, file: FoundFile) -> Iterator[Fetched]:
        """The copies, and whatever is unpacked from them, last as long as the block."""
        with self.fetcher.copy_of(file) as main:
            links = Links(self.ledger, file, main.path.parent)
            yield Fetched(main, links, links.version_hash(main.content_hash))

    def land(self, file: FoundFile, copy: Fetched, record: Callable[[], int], is_rereading: bool = False) -> None:
        """`record` writes the file's ledger row and returns its id. A rereading replaces the lines that it had."""
        parts = parts_of(file, file.entry.path, copy.main.path, self.feed.for_source(file.source))
        writer = self.ledger.writer
        with writer.whole():
            file_id = record()
            query = "select part_id from raw.parts where file_id = ?"
            old_parts = [part_id for (part_id,) in writer.execute(query, [file_id])] if is_rereading else []
            line_counts = write_parts(writer, file_id, parts, self.feed, self._progress(file))
            if file.links or is_rereading:
                old_parts += copy.links.land(file_id, copy.main, [*line_counts], self._progress(file))
            # Only now, so that no new part takes the number of an old one, under which the models store their work.
            for statement in DELETE_PARTS if old_parts else ():
                writer.execute(statement, [old_parts])
        writer.report(f"{file.name} landed, {counted(sum(line_counts.values()), 'line')}")

    def _is_turned_away(self, file: FoundFile, content_hash: str, obstacle: Outcome | None, fills: bool) -> bool:
        history = self.ledger.history(file, content_hash)
        twin = next((row for row in history.namesakes if row.content_hash == content_hash), None)
        if twin and twin in (history.landed, history.retracted):
            self.ledger.recognise(file, twin, history.unlanded)
            return True
        if twin and not history.landed:
            obstacle = Outcome("skipped", "same_file", f"It has the name and content of {twin.uri}, which came first.")
        elif history.landed and history.landed.is_sealed and (file.folder_date or fills):
            obstacle = Outcome(
                "skipped", "pruned", "It would replace a version on which `firstparty prune` has relied."
            )
        elif history.landed and self.feed.changed_files == "skip" and not fills:
            obstacle = FILE_CHANGED
        if obstacle:
            self.ledger.set_aside(file, history, obstacle, content_hash)
        return obstacle is not None

    def _progress(self, file: FoundFile) -> Callable[[int], None]:
        reported_at = time.monotonic()

        def report(line_count: int) -> None:
            nonlocal reported_at
            if time.monotonic() - reported_at > SECONDS_BETWEEN_REPORTS:
                reported_at = time.monotonic()
                self.ledger.writer.say(f"{file.name}, {line_count:,} lines so far")

        return report
