"""Copies listed files to a scratch folder, and the next ones while one lands."""

import errno
import hashlib
import os
import shutil
import tempfile
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from firstparty.errors import FileError, SourceError
from firstparty.formats.unpacking import compression_for
from firstparty.landing.finding import FoundFile
from firstparty.sources.base import Entry
from firstparty.sources.codings import Expected

MAX_FILES_AHEAD = 64
MAX_BYTES_AHEAD = 256 << 20


@dataclass(frozen=True)
class Copy:
    path: Path  # alone in its folder, where it can be unpacked
    content_hash: str


class Fetcher:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.expected: deque[FoundFile] = deque()
        self.started: dict[Entry, Future[Copy]] = {}
        self.pool: ThreadPoolExecutor | None = None

    @contextmanager
    def expecting(self, files: list[FoundFile]) -> Iterator[None]:
        """The block will ask for these files of one source, in this order."""
        self.expected, self.started = deque(files), {}
        self.pool = ThreadPoolExecutor(files[0].folder.connections) if files else None
        try:
            yield
        except BaseException:
            if files:
                files[0].folder.close()  # so that no download waits for another attempt
            raise
        finally:
            if self.pool:
                self.pool.shutdown(cancel_futures=True)

    @contextmanager
    def copy_of(self, file: FoundFile) -> Iterator[Copy]:
        """The copy's folder lasts as long as the block."""
        if self.expected and self.expected[0] is file:
            self.expected.popleft()
        started = self.started.pop(file.entry, None)
        self._start_more()
        copy = started.result() if started else fetch_entry(file, file.entry, self.scratch)
        try:
            with _explained():
                yield copy
        finally:
            shutil.rmtree(copy.path.parent)

    def _start_more(self) -> None:
        while self.pool and self.expected and len(self.started) < MAX_FILES_AHEAD:
            file = self.expected[0]
            if sum(entry.size or 0 for entry in [*self.started, file.entry]) > MAX_BYTES_AHEAD:
                return
            self.started[self.expected.popleft().entry] = self.pool.submit(fetch_entry, file, file.entry, self.scratch)


def fetch_entry(file: FoundFile, entry: Entry, folder: Path) -> Copy:
    """`entry` is the file's own, or that of a file beside it."""
    with _explained():
        path = Path(tempfile.mkdtemp(dir=folder), "fetched")
        try:
            file.folder.fetch(entry, path, _expected(file, entry))
        except (SourceError, FileError, OSError):
            shutil.rmtree(path.parent)  # It may be what filled the disk.
            raise
        with path.open("rb") as content:
            return Copy(path, hashlib.file_digest(content, "sha256").hexdigest())


def _expected(file: FoundFile, entry: Entry) -> Expected:
    link = next((linked.link for linked in file.links if linked.entry == entry and not linked.is_main_file), None)
    feed = file.feed.for_link(link) if link else file.feed.for_source(file.source)
    return Expected(compression_for(entry.path, feed.compression), feed.max_file_gb)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (SourceError, OSError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        if os.strerror(errno.ENOSPC) in cause:
            cause = "the warehouse's disk, on which it is copied and unpacked, is full"
        raise FileError("unreadable", f"It cannot be fetched: {cause}.") from None
