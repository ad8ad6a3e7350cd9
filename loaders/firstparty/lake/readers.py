"""The models that DuckDB works out for a lake's readers. A build leaves their SQL in builds.queries, by `use`:

- `view`: one that has no files, such as those behind `explain`. The `function`s are what these call.
- `ledger`: one that changes after a build, such as `import_runs`. Its files are written anew with the ledger.
- `timely`: one that reads the time. While it gives the rows that its files hold, a build would change nothing.
- `error`: why DuckDB cannot read a view.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pyarrow as pa

from firstparty.errors import ConfigError
from firstparty.lake.window import Window
from firstparty.previewing.context import Relation
from firstparty.previewing.rendering import Rendering

FOR_COMMANDS = ("person_ids", "explained_lines", "explained_values")
OF_THE_LEDGER = ("import_runs", "export_runs")


class Queries(Rendering):
    def __init__(self, window: Window, folder: Path, relations: Mapping[str, str]) -> None:
        """`relations` has the schema and the table of each model and seed that dbt has built."""
        super().__init__(window.connection, folder)
        self.window, self.relations = window, relations
        self.rows: list[tuple[str, str | None, str]] = [("function", None, self.functions)]
        self.built |= {name: self.relation(name) for name, table in relations.items() if table in window.tables.files}

    def store(self, views: Collection[str], timely: Collection[str]) -> bool:
        """Returns whether it has the SQL of all that are timely."""
        for name in [*views, *FOR_COMMANDS]:
            try:
                self.ref(name)
            except (ConfigError, LookupError) as error:
                self.rows.append(("error", name, str(error)))
        self._add("ledger", [name for name in OF_THE_LEDGER if name in self.built])
        is_known = self._add("timely", timely)
        rows = [
            {"position": at, "use": use, "relation": name, "sql": sql} for at, (use, name, sql) in enumerate(self.rows)
        ]
        self.connection.register("given", pa.Table.from_pylist(rows))
        self.connection.execute("create or replace table builds.queries as from given")
        return is_known

    def relation(self, name: str) -> Relation:
        return Relation(*self.relations[name].split(".", 1)) if name in self.relations else super().relation(name)

    def build(self, model: SimpleNamespace) -> None:
        relation, sql = self.relation(model.name), self.sql_of(model)
        self.window.define(name := f"{relation.schema}.{relation.identifier}", sql)
        self.rows.append(("view", name, sql))

    def _add(self, use: str, names: Collection[str]) -> bool:
        with suppress(ConfigError, LookupError):
            for name in names:
                with self.inside(name) as model:
                    self.rows.append((use, self.relations[name], self.sql_of(model)))
            return True
        return False


def stage_ledger_views(window: Window) -> None:
    for query in window.queries("ledger"):
        with suppress(duckdb.Error):  # It has been edited for Spark alone.
            window.stage(query["relation"], query["sql"])
