"""Runs the loaders for a lake. They write to a scratch database, which is committed to the lake as it fills."""

import hashlib
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from duckdb import DuckDBPyConnection

from firstparty.config.project import Project
from firstparty.lake import commits, reading, work
from firstparty.lake.lake import Lake
from firstparty.landing import raw
from firstparty.landing.run import land
from firstparty.request import Request
from firstparty.sources.kept import Keeping
from firstparty.warehouse.sql import has_table, interruptible, transaction

SECONDS_BETWEEN_COMMITS = 60


class LakeRun:
    def __init__(self, lake: Lake, connection: DuckDBPyConnection, scratch: Path) -> None:
        self.lake, self.connection, self.scratch = lake, connection, scratch
        self.invocation_id = str(uuid4())
        self.status = "failed"  # until the caller knows better
        self.is_sound = True  # no commit has broken off, so it is known which lines the lake has
        self.committed_at = time.monotonic()

    def land(self, project: Project, request: Request, say: Callable[[str], None]) -> None:
        def say_and_commit(message: str) -> None:
            if time.monotonic() - self.committed_at > SECONDS_BETWEEN_COMMITS:
                self.commit()
            say(message)

        keeping = Keeping.beside(project.folder / "lake.duckdb")  # a name that the project's .gitignore covers
        run = land(self.connection, project, request, self.invocation_id, say_and_commit, keeping, self.commit)
        self.commit()
        work.hand_over(self.lake, "landing", raw.as_landing(run, request.command))

    def commit(self) -> None:
        """A cursor of its own sees only the files that are whole."""
        with self.connection.cursor() as cursor, transaction(cursor):
            self.is_sound = False
            commits.commit(self.lake, cursor)
            cursor.execute("delete from raw.own_lines; delete from raw.shared_lines")
        self.is_sound, self.committed_at = True, time.monotonic()


@contextmanager
def lake_run(lake: Lake, project_folder: Path) -> Iterator[LakeRun]:
    """Needs the lake's lock. However the block ends, the run is closed and the working tables are removed."""
    scratch = project_folder / "target" / f"landing-{hashlib.sha256(lake.address.encode()).hexdigest()[:16]}"
    shutil.rmtree(scratch, ignore_errors=True)  # what a killed run left
    lake.remove(work.WORK)
    commits.claim(lake)
    scratch.mkdir(parents=True)
    try:
        with reading.connect(lake, str(scratch / "landing.duckdb")) as connection:
            run = LakeRun(lake, connection, scratch)
            try:
                with interruptible():
                    yield run
            except KeyboardInterrupt:
                run.status = "cancelled"
                raise
            finally:
                if run.is_sound and has_table(connection, "raw", "runs"):
                    raw.end_run(connection, run.invocation_id, run.status)
                    run.commit()
    finally:
        shutil.rmtree(scratch)
        lake.remove(work.WORK)
