"""Copies listed files to a scratch folder."""

import errno
import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from firstparty.errors import FileError, SourceError
from firstparty.landing.finding import FoundFile
from firstparty.sources import hide_variables
from firstparty.sources.base import Entry


@dataclass(frozen=True)
class Copy:
    path: Path  # alone in its folder, where it can be unpacked
    content_hash: str


@contextmanager
def scratch_for(file: FoundFile, scratch: Path) -> Iterator[Path]:
    """A folder for the copies of a main file and its linked files, which lasts as long as the block."""
    with _explained(file), tempfile.TemporaryDirectory(dir=scratch) as folder:
        yield Path(folder)


def fetch_entry(file: FoundFile, entry: Entry, folder: Path) -> Copy:
    """`entry` is the file's own, or that of a file beside it."""
    with _explained(file):
        path = Path(tempfile.mkdtemp(dir=folder), "fetched")
        file.folder.fetch(entry, path)
        with path.open("rb") as content:
            return Copy(path, hashlib.file_digest(content, "sha256").hexdigest())


@contextmanager
def _explained(file: FoundFile) -> Iterator[None]:
    try:
        yield
    except (SourceError, OSError) as error:
        cause = hide_variables(getattr(error, "strerror", None) or str(error), file.source.uri)
        if os.strerror(errno.ENOSPC) in cause:
            cause = "the warehouse's disk, on which it is copied and unpacked, is full"
        raise FileError("unreadable", f"It cannot be fetched: {cause}.") from None
