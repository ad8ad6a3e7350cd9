"""Builds a model of the project, and all that it refers to, as tables of an empty database."""

import csv
import re
import runpy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import duckdb
import pyarrow as pa
from duckdb import DuckDBPyConnection

from firstparty.building import record
from firstparty.building.plan import WorkKey
from firstparty.config.problems import unknown
from firstparty.errors import ConfigError, WarehouseError
from firstparty.landing.raw import Run, as_landing
from firstparty.previewing.context import Relation, dbt_names
from firstparty.previewing.declared import Declared
from firstparty.previewing.templates import Templates
from firstparty.warehouse.sql import fetch, has_table, quoted

REF = re.compile(r"""\bref\(\s*['"](\w+)['"]\s*\)""")
SEED_TYPES = {"Integer": "integer", "Number": "double", "Boolean": "boolean", "Date": "date", "DateTime": "timestamp"}


class Models:
    def __init__(self, connection: DuckDBPyConnection, folder: Path, run: Run) -> None:
        self.connection, self.folder = connection, folder
        # For a table that the user keeps in the warehouse, and that a model has for a source.
        self.read_table: Callable[[str], pa.Table] | None = None
        self.declared = Declared(folder)
        self.built: dict[str, Relation] = {}
        self.begun: set[str] = set()
        self.names: dict[str, Any] = {"ref": self.ref, "source": self._source}
        self.templates = Templates(folder, self.names)
        self.names |= dbt_names(connection, self.declared.variables, self.templates.dispatch)
        nodes = {node.unique_id: node for node in (Node(self, name) for name in self.declared.paths)}
        self.names |= {"render": self.templates.render, "graph": SimpleNamespace(nodes=nodes)}
        connection.execute(self.templates.render("{{ duckdb_functions() }}"))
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
        with self._blamed_on("The models"):
            return fetch(self.connection, self.templates.render(text, **variables), *parameters)

    def ref(self, *names: str, **_: Any) -> Relation:
        if (name := names[-1]) in self.built:
            return self.built[name]
        if name not in self.declared.paths:
            raise LookupError(unknown("model", name, [*self.declared.paths]))
        if name in self.begun:
            raise LookupError(f"it refers to {name}, which refers back to it.")
        self.begun.add(name)
        path, outer = self.declared.paths[name], self.names.copy()
        model = SimpleNamespace(name=name, path=path, config=self.declared.config(path))
        self.names |= {"this": self.relation(name), "model": model}
        self.names["config"] = lambda **settings: model.config.update(settings) or ""
        with self._blamed_on(path.relative_to(self.folder).as_posix()):
            {".sql": self._build_sql, ".csv": self._load_seed, ".py": self._run_python}[path.suffix](model)
        self.built[name] = self.names["this"]
        self.names |= outer
        return self.built[name]

    def _build_sql(self, model: SimpleNamespace) -> None:
        sql = self.templates.render(model.path.read_text("utf-8"))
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
            source=lambda *names: self.connection.sql(f"from {self._source(*names)}"),
            config=self.names["config"],
            this=self.names["this"],
            is_incremental=False,
        )
        self.give(model.name, runpy.run_path(str(model.path))["model"](dbt, self.connection))

    def _source(self, source_name: str, table_name: str) -> Relation | str:
        if has_table(self.connection, source_name, table_name):
            return Relation(source_name, table_name)
        source = self.declared.entry("sources", source_name)
        [table] = [table for table in source.get("tables") or [] if table["name"] == table_name] or [{}]
        relation = Relation(source.get("schema", source_name), table.get("identifier", table_name))
        for settings in (place for one in (table, source) for place in (one.get("config", {}), one)):
            if location := (settings.get("meta", {}) | settings).get("external_location"):
                location = self.templates.render(location).format(name=table_name, **asdict(relation))
                return str(location if "(" in location or location.startswith("'") else f"'{location}'")
        if not (table and self.read_table):
            raise LookupError(f"the source {source_name}.{table_name} is not declared.")
        self.connection.execute(f"create schema if not exists {quoted(relation.schema)}")
        self.connection.register("given", self.read_table(str(relation)))
        self.connection.execute(f"create table if not exists {relation} as from given")
        return relation

    def relation(self, name: str) -> Relation:
        relation = Relation(self.declared.config(self.declared.paths[name]).get("schema") or "main", name)
        self.connection.execute(f"create schema if not exists {quoted(relation.schema)}")
        return relation

    @contextmanager
    def _blamed_on(self, place: str) -> Iterator[None]:
        try:
            yield
        except (ConfigError, WarehouseError):
            raise
        except Exception as error:  # The user's Jinja and Python may raise anything.
            hint = "" if isinstance(error, duckdb.Error) else "\nIf dbt builds it, try `firstparty check`."
            raise ConfigError([f"{place}: {error}{hint}"]) from None


class Node:
    """Of dbt's `graph`, as far as the macro `rule_over` reads it."""

    package_name = "firstparty"

    def __init__(self, models: Models, name: str) -> None:
        self.models, self.name, self.alias, self.unique_id = models, name, name, f"model.firstparty.{name}"
        self.path = models.declared.paths[name]
        self.language, self.fqn = self.path.suffix[1:], self.path.relative_to(models.folder).parts

    @cached_property
    def raw_code(self) -> str:
        return self.path.read_text("utf-8")

    @cached_property
    def depends_on(self) -> SimpleNamespace:
        return SimpleNamespace(nodes=[f"model.firstparty.{name}" for name in REF.findall(self.raw_code)])

    @property
    def schema(self) -> str:
        """The macro takes in the SQL of a model, but reads any other node as a table."""
        return (self.models.relation if self.language == "sql" else self.models.ref)(self.name).schema


def _seed_type(column: Any) -> str:
    """As dbt chooses it."""
    sql_type = SEED_TYPES.get(type(column.data_type).__name__, "varchar")
    is_whole = sql_type == "double" and all(value % 1 == 0 for value in column.values_without_nulls())
    return "integer" if is_whole else sql_type
