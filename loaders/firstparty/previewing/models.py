"""Builds a model of the project, and all that it refers to, as tables of an empty database."""

import csv
import runpy
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from duckdb import DuckDBPyConnection

from firstparty.building import record
from firstparty.building.plan import WorkKey
from firstparty.landing.raw import Run, as_landing
from firstparty.previewing.rendering import Rendering
from firstparty.warehouse.sql import fetch, quoted

SEED_TYPES = {"Integer": "integer", "Number": "double", "Boolean": "boolean", "Date": "date", "DateTime": "timestamp"}


class Models(Rendering):
    def __init__(self, connection: DuckDBPyConnection, folder: Path, run: Run) -> None:
        super().__init__(connection, folder)
        record.write(connection, [], {"lines": WorkKey("", "")})
        self.give("landing", as_landing(run, "run"))

    def give(self, name: str, rows: Any) -> None:
        """Rows in the place of a model."""
        self.built[name] = self.relation(name)
        self.connection.register("given", rows).execute(f"create table {self.built[name]} as from given")

    def add_to_seed(self, name: str, rows: list[dict[str, Any]]) -> None:
        """Before any model reads it."""
        for row in rows:
            insert = f"insert into {self.ref(name)} ({', '.join(row)}) values ({', '.join('?' * len(row))})"
            self.connection.execute(insert, [value or None for value in row.values()])

    def query(self, text: str, *parameters: Any, **variables: Any) -> list[dict[str, Any]]:
        """Of SQL that may call `ref` and the macros. The variables are for its Jinja."""
        with self.blamed_on("The models"):
            return fetch(self.connection, self.templates.render(text, **variables), *parameters)

    def build(self, model: SimpleNamespace) -> None:
        {".sql": self._build_sql, ".csv": self._load_seed, ".py": self._run_python}[model.path.suffix](model)

    def _build_sql(self, model: SimpleNamespace) -> None:
        sql = self.sql_of(model)
        self.connection.execute(f"create table {self.names['this']} as (\n{sql}\n)")
        # A hook of the user's may write anywhere.
        if model.path.is_relative_to(self.folder / "models/core") and (hook := model.config.get("post_hook")):
            self.built[model.name] = self.names["this"]
            self.connection.execute(self.templates.render(hook))

    def _load_seed(self, model: SimpleNamespace) -> None:
        entry = self.declared.entry("seeds", model.name)
        model.config |= entry.get("config") or {}
        model.columns = [column["name"] for column in entry.get("columns") or []]
        if (model.config.get("meta") or {}).get("is_verbatim"):
            with model.path.open(encoding="utf-8-sig", newline="") as file:
                table = SimpleNamespace(column_names=next(csv.reader(file)))
            for macro in ("create_csv_table", "load_csv_rows"):
                self.templates.dispatch(macro)(model, table)
            return
        from dbt_common.clients.agate_helper import from_csv  # slow to import

        delimiter, set_types = model.config.get("delimiter", ","), model.config.get("column_types") or {}
        types = {column.name: _seed_type(column) for column in from_csv(model.path, set_types, delimiter).columns}
        definitions = ", ".join(f"{quoted(name)} {set_types.get(name, type)}" for name, type in types.items())
        self.connection.execute(f"create table {self.names['this']} ({definitions})")
        self.connection.execute(f"copy {self.names['this']} from ? (header, delimiter ?)", [str(model.path), delimiter])

    def _run_python(self, model: SimpleNamespace) -> None:
        dbt = SimpleNamespace(
            ref=lambda *names: self.connection.sql(f"from {self.ref(*names)}"),
            source=lambda *names: self.connection.sql(f"from {self.source(*names)}"),
            config=self.names["config"],
            this=self.names["this"],
            is_incremental=False,
        )
        self.give(model.name, runpy.run_path(str(model.path))["model"](dbt, self.connection))


def _seed_type(column: Any) -> str:
    """As dbt chooses it."""
    sql_type = SEED_TYPES.get(type(column.data_type).__name__, "varchar")
    is_whole = sql_type == "double" and all(value % 1 == 0 for value in column.values_without_nulls())
    return "integer" if is_whole else sql_type
