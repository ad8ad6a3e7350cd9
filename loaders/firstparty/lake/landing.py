"""Runs the loaders for a lake. They write to its window, which is committed to the lake as it fills."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from uuid import uuid4

from duckdb import DuckDBPyConnection

from firstparty.config.project import Project
from firstparty.lake import readers
from firstparty.lake.lake import POINTER
from firstparty.lake.tables import WORK, claim
from firstparty.lake.window import LINE_TABLES, Window
from firstparty.landing import raw
from firstparty.landing.run import land
from firstparty.landing.sharing import look_also_in
from firstparty.request import Request
from firstparty.sources.kept import KEPT_FOR_A_LAKE, Keeping
from firstparty.warehouse import raw_format
from firstparty.warehouse.sql import interruptible, transaction

SECONDS_BETWEEN_COMMITS = 60


class LakeRun:
    def __init__(self, window: Window, is_dry: bool) -> None:
        self.window, self.connection, self.tables, self.is_dry = window, window.connection, window.tables, is_dry
        self.invocation_id = str(uuid4())
        self.is_open = False  # it is in raw.runs, and no commit has broken off
        self.has_own_lines = True  # the window's tables of lines take the new ones
        self.last_text_id = 0  # that the lake has
        self.committed_at = time.monotonic()

    def land(self, project: Project, request: Request, say: Callable[[str], None]) -> raw.Run:
        """Afterwards, the window shows all lines."""

        def say_and_commit(message: str) -> None:
            if time.monotonic() - self.committed_at > SECONDS_BETWEEN_COMMITS:
                self.commit()
            say(message)

        with transaction(self.connection):
            raw_format.migrate(self.connection)
        if "raw.lines" in self.tables.folders:  # Its files move, so not while they are read.
            self.commit()
        look_also_in(
            self.connection, {name: self.window.scan(name) for name in LINE_TABLES if name in self.tables.files}
        )
        keeping, self.is_open = Keeping.beside(project.folder / KEPT_FOR_A_LAKE, self.is_dry), True
        run = land(self.connection, project, request, self.invocation_id, say_and_commit, keeping, self.commit)
        self.commit()
        self.has_own_lines = False
        self.window.show_lines()
        return run

    def commit(self) -> None:
        """A cursor of its own sees only the files that are whole."""
        self.is_open = False
        with self.connection.cursor() as cursor, transaction(cursor):
            if self.has_own_lines:
                self._stage_lines(cursor)
            self.window.stage_ledger(cursor)
            if not self.is_dry:
                self.tables.commit()
        self.is_open, self.committed_at = True, time.monotonic()

    def end(self, status: str) -> None:
        """With whatever has been staged."""
        raw.end_run(self.connection, self.invocation_id, status)
        readers.stage_ledger_views(self.window)
        self.commit()
        self.is_open = False

    def _stage_lines(self, cursor: DuckDBPyConnection) -> None:
        """The texts stay, for the files that follow."""
        for name in LINE_TABLES:
            rows = f"from {name} where {f'text_id > {self.last_text_id}' if name == 'raw.texts' else 'true'}"
            if name not in self.tables.files or cursor.execute(f"{rows} limit 1").fetchall():
                self.window.stage(name, rows, adds=True, cursor=cursor)
        [(self.last_text_id,)] = cursor.execute("select coalesce(max(text_id), 0) from raw.texts").fetchall()
        cursor.execute("delete from raw.own_lines; delete from raw.shared_lines")


@contextmanager
def lake_run(window: Window, is_dry: bool = False) -> Iterator[LakeRun]:
    """If the block does not end the run, it has failed, and only its files are kept."""
    lake, run, status = window.lake, LakeRun(window, is_dry), "failed"
    is_new = not lake.has(POINTER)
    claim(lake)
    try:
        with interruptible():
            yield run
    except KeyboardInterrupt:
        status = "cancelled"
        raise
    finally:
        if run.is_open and not is_dry:
            window.tables.roll_back()
            if not run.has_own_lines:
                window.load_ledger()
            run.end(status)
        if is_dry and is_new:
            lake.remove(WORK)
            lake.remove(POINTER)
