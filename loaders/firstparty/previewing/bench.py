"""A database in memory whose schema `raw` holds the first lines of one file, for the models to work on."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

import duckdb
import pyarrow as pa

from firstparty.config.project import Project
from firstparty.errors import FileError
from firstparty.landing import raw
from firstparty.landing.checking import land_unsent
from firstparty.landing.fetching import Copy, Fetcher
from firstparty.landing.finding import FoundFile
from firstparty.landing.intake import Intake
from firstparty.landing.ledger import Ledger
from firstparty.landing.readiness import missing_link
from firstparty.landing.writer import Writer
from firstparty.previewing.models import Models
from firstparty.warehouse.opening import connect_in_memory

MAX_LINES = 1000
MAX_LINKED_LINES = 50_000  # A line's linked rows may stand anywhere in their file.


class Bench:
    def __init__(self, connection: duckdb.DuckDBPyConnection, project: Project, scratch: Path) -> None:
        """The project has one feed."""
        [(self.name, self.feed)] = project.feeds.items()
        self.connection, self.folder = connection, project.folder
        run = raw.start_run(connection, project, "preview")
        self.intake = Intake(
            Ledger(FirstLines(connection, lambda _: None), run, self.name, self.feed), InPlace(scratch)
        )
        self.models = Models(connection, project.folder, run)
        variables = self.models.declared.variables
        processors = variables["processors"] if isinstance(variables.get("processors"), dict) else {}
        variables["processors"] = {feed: model for feed, model in processors.items() if str(feed) == self.name}

    def take_path(self, path: Path) -> None:
        self._landing(lambda: land_unsent(self.intake, [path], self.folder))

    def take_listed(self, file: FoundFile) -> None:
        self._landing(lambda: self.intake.take(file, missing_link(file), is_forced=True))

    def take_rows(self, tables: Mapping[str, pa.Table]) -> None:
        for name, rows in tables.items():
            self.connection.register("given", rows).execute(f"insert into raw.{name} by name from given")

    def _landing(self, land: Callable[[], object]) -> None:
        land()
        self.intake.ledger.refresh()
        [row] = self.intake.ledger.rows()
        if row.status != "landed":
            raise FileError(str(row.reason), str(row.message))


class FirstLines(Writer):
    def wanted(self, batches: Iterator[pa.Table], line_count: int, is_linked: bool) -> Iterator[pa.Table]:
        room = (MAX_LINKED_LINES if is_linked else MAX_LINES) - line_count
        while room > 0 and (batch := next(batches, None)) is not None:
            yield batch.slice(0, room)
            room -= len(batch)


class InPlace(Fetcher):
    """It neither copies nor hashes a local file, which may be large."""

    @contextmanager
    def copy_of(self, file: FoundFile) -> Iterator[Copy]:
        access = file.folder.access
        if access.address.scheme:
            with super().copy_of(file) as copy:
                yield copy
            return
        link = Path(mkdtemp(dir=self.scratch), "fetched")
        link.symlink_to(access.local(access.address.folder).absolute() / (file.entry.stands_for or file.entry).path)
        try:
            yield Copy(link, "")
        except OSError as error:
            raise FileError("unreadable", f"It cannot be read: {error.strerror}.") from None


@contextmanager
def bench_for(project: Project, scratch: Path) -> Iterator[Bench]:
    """Files are unpacked in `scratch`."""
    with connect_in_memory(scratch) as connection:
        connection.execute("set file_search_path = ?", [str(project.folder)])  # where a build runs
        yield Bench(connection, project, scratch)
