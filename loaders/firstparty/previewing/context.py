"""What dbt gives a model, as far as it makes sense without a warehouse."""

import datetime
import hashlib
import itertools
import json
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NoReturn

import pytz  # type: ignore[import-untyped]
import yaml
from duckdb import DuckDBPyConnection
from jinja2 import TemplateRuntimeError

from firstparty.warehouse.sql import has_table, quoted


@dataclass(frozen=True)
class Relation:
    schema: str
    identifier: str
    database = "memory"

    def __str__(self) -> str:
        return f"{quoted(self.schema)}.{quoted(self.identifier)}"

    @property
    def name(self) -> str:
        return self.identifier

    table = name

    def include(self, **_: bool) -> "Relation":
        return self


class Named(tuple[Any, ...]):
    """A row, a column or the columns of what `run_query` returns: by position, and by name."""

    names: list[str]

    def __new__(cls, values: Any, names: list[str]) -> "Named":
        self = super().__new__(cls, values)
        self.names = names
        return self

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(self.names.index(key) if key in self.names else key)

    def values(self) -> tuple[Any, ...]:
        return tuple(self)


class Rows(list[Named]):
    def __init__(self, result: DuckDBPyConnection) -> None:
        self.column_names = [column[0] for column in result.description or []]
        super().__init__(Named(row, self.column_names) for row in result.fetchall())
        self.rows = self
        columns = (Named([row[name] for row in self], []) for name in self.column_names)
        self.columns = Named(columns, self.column_names)


def dbt_names(
    connection: DuckDBPyConnection, variables: Mapping[str, Any], dispatch: Callable[..., Any]
) -> dict[str, Any]:
    """But for those that depend on the model, such as `this` and `ref`."""

    def get_relation(database: str, schema: str, identifier: str) -> Relation | None:
        return Relation(schema, identifier) if has_table(connection, schema, identifier) else None

    def get_columns(relation: Relation) -> list[SimpleNamespace]:
        columns = connection.execute(f"select column_name, column_type from (describe from {relation})").fetchall()
        return [SimpleNamespace(name=n, column=n, quoted=quoted(n), dtype=type, data_type=type) for n, type in columns]

    return {
        "execute": True,
        "target": SimpleNamespace(name="local", type="duckdb", database=Relation.database, schema="main"),
        "flags": SimpleNamespace(WHICH="build", INTROSPECT=True, FULL_REFRESH=False),
        "adapter": SimpleNamespace(
            dispatch=dispatch,
            get_relation=get_relation,
            get_columns_in_relation=get_columns,
            quote=quoted,
            add_query=connection.execute,
            get_seed_file_path=lambda model: str(model.path),
        ),
        "api": SimpleNamespace(Column=SimpleNamespace(translate_type=str, numeric_type="{}({}, {})".format)),
        "run_query": lambda sql: Rows(connection.execute(sql)),
        "statement": lambda *_, caller, **__: connection.execute(caller()) and "",
        "load_relation": lambda relation: get_relation("", relation.schema, relation.identifier),
        "var": _lookup("var", variables),
        "env_var": _lookup("environment variable", os.environ),
        "exceptions": SimpleNamespace(raise_compiler_error=_fail, warn=lambda *_: ""),
        "log": lambda *_, **__: "",
        "print": lambda *_: "",
        "modules": SimpleNamespace(re=re, datetime=datetime, pytz=pytz, itertools=itertools),
        "run_started_at": datetime.datetime.now(datetime.UTC),
        "invocation_id": "preview",
        "local_md5": lambda text: hashlib.md5(text.encode()).hexdigest(),
        "fromjson": json.loads,
        "tojson": json.dumps,
        "fromyaml": yaml.safe_load,
        "set": set,
        "zip": zip,
    }


def _lookup(what: str, values: Mapping[str, Any]) -> Callable[..., Any]:
    def look_up(name: str, default: Any = ...) -> Any:
        value = values.get(name, default)
        return _fail(f"The {what} {name!r} is not set.") if value is ... else value

    return look_up


def _fail(message: str, *_: Any) -> NoReturn:
    raise TemplateRuntimeError(message)
