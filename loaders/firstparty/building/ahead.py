"""A run that lands its files before dbt starts, and so knows whether there is anything to build."""

import signal
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

import duckdb
from duckdb import DuckDBPyConnection

from firstparty.building import record
from firstparty.building.leaving_out import options_to_leave_out
from firstparty.building.settled import settled_nodes, still_sources
from firstparty.building.standing import Standing, Step, circumstances, read_profile, state_of, target_folder
from firstparty.config.project import load_project
from firstparty.errors import CallError
from firstparty.landing import raw
from firstparty.landing.run import land
from firstparty.request import Request
from firstparty.summary.reading import file_states, read_summary
from firstparty.warehouse import opening
from firstparty.warehouse.sql import transaction

LAST_RUN = "select run_id, status from raw.runs order by run_id desc limit 1"
DIFFERENCES = """
    with as_of_now as materialized ({sql}
    )
    (from as_of_now except all from {table}) union all (from {table} except all from as_of_now) limit 1
"""


class Ahead(ExitStack):
    """It holds the warehouse's lock from `open` on. dbt's connection then shares its database."""

    def __init__(self, folder: Path, warehouse: Path, standing: Standing, say: Callable[[str], None]) -> None:
        super().__init__()
        self.folder, self.warehouse, self.standing, self.tell = folder, warehouse, standing, say
        self.invocation_id = str(uuid4())  # until dbt has one
        self.said: list[str] = []
        self.kept: dict[str, Step] = {}
        self.is_cancelled = False

    def open(self) -> bool:
        """Returns whether the warehouse is as the last build left it. If not, it is closed again."""
        if state_of(self.warehouse) != self.standing.warehouse or not (profile := read_profile(self.folder)):
            return False
        options, settings = profile
        options |= {"memory_limit": limit} if (limit := opening.memory_limit()) else {}
        self.connection = self.enter_context(opening.connect(self.warehouse, self._say, config=options))
        for name, value in settings.items():
            self.connection.execute(f"set {name} = ?", [value])
        is_as_left = state_of(self.warehouse) == self.standing.warehouse
        if not is_as_left or self.connection.execute(LAST_RUN).fetchall() != [(self.standing.run_id, "completed")]:
            self.close()
            return False
        self.callback(self._end_early)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._cancel)
        return True

    def land(self, request: Request) -> None:
        project = load_project(self.folder, raw.known_feeds(self.connection))
        earlier, self.earlier_sources = record.arrivals(self.connection), still_sources(self.connection)
        self.earlier_states = file_states(self.connection)
        self.run = land(self.connection, project, request, self.invocation_id, self._say)
        self.has_news = record.arrivals(self.connection) != earlier

    def finish_quietly(self) -> dict[str, Any] | None:
        """Ends the run and returns its summary, if a build would leave every table as it is."""
        if self.has_news or self.standing.timely_tables is None:
            return None
        connection = self.connection
        with transaction(connection):
            connection.register("this_run", raw.as_landing(self.run, "run"))
            connection.execute("create or replace table staging.landing as from this_run")
        if any(differs(connection, table, sql) for table, sql in self.standing.timely_tables.items()):
            return None
        raw.end_run(connection, self.invocation_id, "completed")
        summary = read_summary(connection, self.earlier_states, [], False, "run")
        connection.execute("checkpoint")
        replace(self.standing, warehouse=state_of(self.warehouse), run_id=self.run.run_id).write(self.folder)
        return summary

    def exclusions(self) -> list[str]:
        """The options with which dbt leaves out what would come out as it is."""
        if self._is_edited():  # while the files landed
            return []
        sources = [name for name, _ in self.earlier_sources & still_sources(self.connection)]
        if settled := settled_nodes(self.connection, self.standing.steps, sources):
            with suppress(OSError):
                options = options_to_leave_out(settled, target_folder(self.folder) / "kept")
                self.kept = {key: self.standing.steps[key] for key in settled}
                return options
        return []

    def refuse_edit(self) -> None:
        """Once dbt has read the project. An edited rule that is left out would store old values under a new key."""
        if self.kept and self._is_edited():
            raise CallError("The project was edited just as the build began. Run it again.")

    def _is_edited(self) -> bool:
        return circumstances(self.folder) != self.standing.circumstances

    def hand_over(self, invocation_id: str) -> None:
        """To dbt, which ends the run from here on."""
        query = "update raw.runs set invocation_id = ? where run_id = ?"
        self.connection.execute(query, [invocation_id, self.run.run_id])
        self.invocation_id = invocation_id

    def _say(self, text: str) -> None:
        self.said.append(text)
        self.tell(text)

    def _cancel(self, number: int, _: object) -> None:
        if not self.is_cancelled:
            self.is_cancelled = True
            self._end_early()
        elif number == signal.SIGTERM:
            return  # `firstparty` passes on a signal that may have reached this process too.
        raise KeyboardInterrupt

    def _end_early(self) -> None:
        """It leaves alone a run that has ended."""
        with suppress(duckdb.Error), self.connection.cursor() as cursor:
            raw.end_run(cursor, self.invocation_id, "cancelled" if self.is_cancelled else "failed")


def differs(connection: DuckDBPyConnection, table: str, sql: str) -> bool:
    with suppress(duckdb.Error):  # which a build will report
        return bool(connection.execute(DIFFERENCES.format(table=table, sql=sql)).fetchall())
    return True
