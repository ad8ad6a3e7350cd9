"""What a build on a lake leaves for the next run, which may then start no Spark."""

from dataclasses import asdict, dataclass
from typing import Self

import duckdb
import pyarrow as pa

from firstparty.building.ahead import LAST_RUN, differs
from firstparty.building.graph import digest
from firstparty.lake.window import Window
from firstparty.warehouse.sql import fetch, has_table, quoted_relation


@dataclass(frozen=True)
class Standing:
    invocation_id: str  # of the run that stored the work
    run_id: int  # the last that found or left the results current
    circumstances: str  # of the project, or empty if that does not tell what a build would do
    tables: str  # a hash of their names
    memos: str  # JSON, by which the next build tells the tables that it may keep

    @classmethod
    def read(cls, window: Window) -> Self | None:
        """None if there is none, or `raw` is that of an earlier backup."""
        query = "from builds.standing semi join raw.runs using (invocation_id)"
        rows = fetch(window.connection, query) if has_table(window.connection, "builds", "standing") else []
        return cls(**rows[0]) if rows else None

    def write(self, window: Window) -> None:
        window.connection.register("given", pa.Table.from_pylist([asdict(self)]))
        window.connection.execute("create or replace table builds.standing as from given")

    def holds(self, window: Window, circumstances: str | None) -> bool:
        """Before a run has begun."""
        is_last = window.connection.execute(LAST_RUN).fetchall() == [(self.run_id, "completed")]
        return is_last and (self.circumstances, self.tables) == (circumstances, names_of_results(window))


def names_of_results(window: Window) -> str:
    return digest(sorted(name for name in window.readable if not name.startswith("sent_rows.")))


def time_has_changed_results(window: Window) -> bool:
    for query in window.queries("ledger"):  # Their files lack this run.
        try:
            window.define(query["relation"], query["sql"])
        except duckdb.Error:
            return True
    queries = window.queries("timely")
    return any(differs(window.connection, quoted_relation(one["relation"]), one["sql"]) for one in queries)
