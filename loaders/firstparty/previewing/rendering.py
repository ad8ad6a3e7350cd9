"""Renders a project's models for DuckDB without dbt, each after those that it refers to."""

import re
from abc import ABC, abstractmethod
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

from firstparty.config.problems import unknown
from firstparty.errors import ConfigError, WarehouseError
from firstparty.previewing.context import Relation, dbt_names
from firstparty.previewing.declared import Declared
from firstparty.previewing.templates import Templates
from firstparty.warehouse.sql import has_table, quoted

REF = re.compile(r"""\bref\(\s*['"](\w+)['"]\s*\)""")


class Rendering(ABC):
    def __init__(self, connection: DuckDBPyConnection, folder: Path) -> None:
        self.connection, self.folder = connection, folder
        # For a table that the user keeps in the warehouse, and that a model has for a source.
        self.read_table: Callable[[str], pa.Table] | None = None
        self.declared = Declared(folder)
        self.built: dict[str, Relation] = {}
        self.begun: set[str] = set()
        self.names: dict[str, Any] = {"ref": self.ref, "source": self.source}
        self.templates = Templates(folder, self.names)
        self.names |= dbt_names(connection, self.declared.variables, self.templates.dispatch)
        nodes = {node.unique_id: node for node in (Node(self, name) for name in self.declared.paths)}
        self.names |= {"render": self.templates.render, "graph": SimpleNamespace(nodes=nodes)}
        self.functions = self.templates.render("{{ duckdb_functions() }}")
        connection.execute(self.functions)

    @abstractmethod
    def build(self, model: SimpleNamespace) -> None:
        """Makes the table or the view of a model or a seed."""

    def sql_of(self, model: SimpleNamespace) -> str:
        return self.templates.render(model.path.read_text("utf-8"))

    def ref(self, *names: str, **_: Any) -> Relation:
        if (name := names[-1]) not in self.built:
            with self.inside(name) as model:
                self.build(model)
            self.built[name] = self.relation(name)
        return self.built[name]

    @contextmanager
    def inside(self, name: str) -> Iterator[SimpleNamespace]:
        """Gives Jinja the names of one model, such as `this`."""
        if name not in self.declared.paths:
            raise LookupError(unknown("model", name, [*self.declared.paths]))
        if name in self.begun:
            raise LookupError(f"it refers to {name}, which refers back to it.")
        self.begun.add(name)
        path, outer = self.declared.paths[name], self.names.copy()
        model = SimpleNamespace(name=name, path=path, config=self.declared.config(path))
        self.names |= {"this": self.relation(name), "model": model}
        self.names["config"] = lambda **settings: model.config.update(settings) or ""
        try:
            with self.blamed_on(path.relative_to(self.folder).as_posix()):
                yield model
        finally:
            self.names |= outer
            self.begun.discard(name)

    def source(self, source_name: str, table_name: str) -> Relation | str:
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
    def blamed_on(self, place: str) -> Iterator[None]:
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

    def __init__(self, models: Rendering, name: str) -> None:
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
