"""Runs the loaders for a lake. They write to a scratch database, which is committed to the lake as it fills."""

import csv
import hashlib
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from firstparty.config.project import Project
from firstparty.errors import ConfigError
from firstparty.lake import commits, reading
from firstparty.lake.lake import Lake
from firstparty.landing import raw
from firstparty.landing.run import land
from firstparty.request import Request
from firstparty.warehouse.opening import has_table

SECONDS_BETWEEN_COMMITS = 60


class LakeRun:
    def __init__(self, lake: Lake, connection: DuckDBPyConnection) -> None:
        self.lake, self.connection = lake, connection
        self.invocation_id = str(uuid4())
        self.status = "failed"  # until the caller knows better
        self.is_sound = True  # no commit has broken off, so it is known which lines the lake has
        self.committed_at = time.monotonic()

    def land(self, project: Project, request: Request, say: Callable[[str], None]) -> None:
        """Also hands Spark the rest of what it reads: see macros/engine/spark/."""

        def say_and_commit(message: str) -> None:
            if time.monotonic() - self.committed_at > SECONDS_BETWEEN_COMMITS:
                self.commit()
            say(message)

        seeds = {f"seeds/{path.stem}": _seed(path) for path in sorted((project.folder / "seeds").rglob("*.csv"))}
        run = land(self.connection, project, request, self.invocation_id, say_and_commit)
        self.commit()
        self.lake.remove(reading.WORK)
        self.lake.files.create_dir(f"{reading.WORK}/landed/seeds")
        for name, table in (
            seeds | {"landing": pa.Table.from_pylist([asdict(run) | {"command": request.command}])}
        ).items():
            pq.write_table(table, f"{reading.WORK}/landed/{name}.parquet", filesystem=self.lake.files)

    def commit(self) -> None:
        """A cursor of its own sees only the files that are whole."""
        with self.connection.cursor() as cursor, raw.transaction(cursor):
            self.is_sound = False
            commits.commit(self.lake, cursor)
            cursor.execute("delete from raw.lines")
        self.is_sound, self.committed_at = True, time.monotonic()


@contextmanager
def lake_run(lake: Lake, project_folder: Path) -> Iterator[LakeRun]:
    """Needs the lake's lock. However the block ends, the run is closed and the working tables are removed."""
    scratch = project_folder / "target" / f"landing-{hashlib.sha256(lake.address.encode()).hexdigest()[:16]}"
    shutil.rmtree(scratch, ignore_errors=True)  # what a killed run left
    commits.claim(lake)
    scratch.mkdir(parents=True)
    try:
        with reading.connect(lake, str(scratch / "landing.duckdb")) as connection:
            run = LakeRun(lake, connection)
            try:
                yield run
            except KeyboardInterrupt:
                run.status = "cancelled"
                raise
            except RuntimeError as error:
                if str(error) != "Query interrupted":  # DuckDB's word for a KeyboardInterrupt
                    raise
                run.status = "cancelled"
                raise KeyboardInterrupt from None
            finally:
                if run.is_sound and has_table(connection, "raw", "runs"):
                    raw.end_run(connection, run.invocation_id, run.status)
                    run.commit()
    finally:
        shutil.rmtree(scratch)
        lake.remove(reading.WORK)


def _seed(path: Path) -> pa.Table:
    """As text. An empty cell is null, and an empty row is left out."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = [row for row in csv.reader(file) if "".join(row).strip()]
    except (UnicodeError, ValueError, csv.Error) as error:
        raise ConfigError([f"seeds/{path.name}: cannot be read as UTF-8 CSV with a header: {error}"]) from None
    columns = [[(row[at:] or [""])[0] or None for row in rows] for at in range(len(header))]
    return pa.table([pa.array(column, pa.string()) for column in columns], [name.strip() for name in header])
