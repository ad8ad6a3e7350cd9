"""A folder on this machine."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from firstparty.errors import SourceError
from firstparty.sources.base import Entry


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SourceError(error.strerror or str(error)) from None


class LocalFolder:
    def __init__(self, root: Path) -> None:
        self.root = root

    def list(self, with_subfolders: bool) -> Iterator[Entry]:
        with _explained():
            paths = [*self.root.iterdir()]
            if with_subfolders:
                # Only a name that starts with a digit can be a date; others, like lost+found, may be closed to us.
                paths += [
                    inner for path in paths if path.name[0].isdigit() and path.is_dir() for inner in path.iterdir()
                ]
        yield from filter(None, (self.find(path.relative_to(self.root).as_posix()) for path in paths))

    def find(self, path: str) -> Entry | None:
        with _explained():
            if not (self.root / path).is_file():
                return None
            status = (self.root / path).stat()
        modified_at = datetime.fromtimestamp(status.st_mtime, UTC).replace(tzinfo=None)
        return Entry(path, modified_at, f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")

    def fetch(self, entry: Entry, target: Path) -> None:
        with _explained():
            shutil.copyfile(self.root / entry.path, target)
        if self.find(entry.path) != entry:
            raise SourceError("it changed while it was read")
