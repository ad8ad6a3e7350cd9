"""What every kind of source offers."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol


@dataclass(frozen=True)
class Entry:
    """A file in a listing."""

    path: str  # below the folder, with forward slashes
    modified_at: datetime  # UTC, without a zone
    stamp: str  # differs whenever the content may differ; a file with a known stamp is not fetched


class Folder(Protocol):
    """Each method raises SourceError when the source does not answer as it should."""

    def list(self, with_subfolders: bool) -> Iterable[Entry]:
        """The folder's files, and if asked those in its sub-folders."""

    def find(self, path: str) -> Entry | None:
        """One file, if it is there."""

    def fetch(self, entry: Entry, target: Path) -> None:
        """Copies the listed version of a file, whole."""
