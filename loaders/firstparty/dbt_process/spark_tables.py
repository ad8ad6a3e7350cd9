"""Changes a lake's tables with Spark. The macros in macros/core/engine/spark/ call it as `adapter.lake()`.

Spark cannot change a Parquet file. So it writes new ones in work/, and is told which files a table has now.
"""

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from posixpath import basename, dirname
from typing import Any
from uuid import uuid4

import pyarrow.parquet as pq
from dbt_common.exceptions import DbtRuntimeError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType

from firstparty.dbt_process.spark_reuse import Reuse
from firstparty.lake.lake import Lake
from firstparty.lake.tables import WORK, Files, parquet_in
from firstparty.lake.type_notes import JSON_MARK, SPARKS_COLUMNS


class SparkTables:
    def __init__(self, lake: Lake, execute: Callable[..., Any]) -> None:
        """`execute` is dbt's, which logs a statement and words its errors."""
        self.lake, self.execute = lake, execute
        self.files: Files = {}  # of the tables that Spark knows
        self.aside: Files = {}
        self.views: dict[str, str] = {}
        self.hollow: set[str] = set()  # the tables that it knows to be empty
        self.json_columns: dict[str, list[str]] = {}  # by table, as its model declares them

    def show(self, files: Files) -> None:
        with ThreadPoolExecutor(4) as pool:
            [*pool.map(self._show, files, files.values())]

    def _show(self, name: str, paths: list[str]) -> None:
        """Without the columns, which Spark notes in its own files, it starts a job to find them."""
        noted = (pq.read_metadata(paths[0], filesystem=self.lake.files).metadata or {}).get(SPARKS_COLUMNS)
        columns = StructType.fromJson(json.loads(noted)).toNullable() if noted and not name.startswith("raw.") else None
        _spark().catalog.createTable(_quoted(name), self._pattern(paths), "parquet", columns)
        self.files[name] = paths

    def has(self, name: str) -> bool:
        return name in self.files

    def define(self, name: str, query: str) -> None:
        self.execute(f"create view {_quoted(name)} as\n{query}")
        self.views[name] = query

    def replace(self, name: str, query: str) -> None:
        self._drop(name)
        self._write_model(name, query)

    def renew(self, name: str, query: str, reuse: Reuse, earlier: list[str]) -> None:
        """Like `replace`, unless the table's earlier files hold what the query would give."""
        self._drop(name)
        keys = reuse.keys(query, self.files | self.aside, self.views)
        if earlier and reuse.holds(name, keys, earlier):
            self._show(name, earlier)
            self.mark_if_empty(name)
            return
        rows = self._write_model(name, query)
        # If Spark can tell that there are no rows without reading any, only an empty table that fills can change that.
        is_futile = self.mark_if_empty(name) and str(rows._jdf.queryExecution().optimizedPlan().maxRows()) == "Some(0)"
        reuse.note(name, keys[is_futile], self.files[name])

    def mark_if_empty(self, name: str) -> bool:
        """Spark then leaves all that depends on its rows out of a plan. The table can no longer be changed."""
        if not any(map(self._count, self.files[name])):
            files = _quoted(f"{name.partition('.')[0]}.{_any_name()}")
            self.execute(f"alter table {_quoted(name)} rename to {files}")
            self.execute(f"create view {_quoted(name)} as select * from {files} where false")
            self.hollow.add(name)
        return name in self.hollow

    def list_again(self, name: str) -> None:
        """After the user's own hook, which may have written to the table."""
        self.files[name] = self._written(dirname(self.files[name][0]))

    def extend(self, name: str, query: str) -> None:
        """If its columns have changed, so have its keys, and the earlier rows go."""
        if name not in self.files:
            return self.replace(name, query)
        paths = self._write(added := _any_name(), query)
        if _spark().table(added).dtypes == _spark().table(_quoted(name)).dtypes:
            return self._move(name, self.files[name] + paths)
        self._drop(name)
        self._show(name, paths)

    def insert(self, table: str, query: str) -> None:
        name, added, folder = _plain(table), _any_name(), f"{WORK}/{uuid4().hex}"
        self.execute(f"create table {added} like {table} {self._in(folder)}")
        self.execute(f"insert into {added} by name\n{query}")
        self._move(name, self.files[name] + self._written(folder))

    def delete(self, table: str, condition: str) -> None:
        """Only the files that lose a row are written anew. Knowing how few go, Spark does not shuffle the others."""
        name, gone = _plain(table), _any_name()
        places = "select _metadata.file_name as name, _metadata.row_index as place"
        if not any(map(self._count, self._write(gone, f"{places} from {table} as stored where {condition}"))):
            return
        found = {row[0] for row in self.execute(f"select distinct name from {gone}", fetch=True)[1]}
        rest = f"""
            select kept.* from {table} as kept
            anti join {gone} as gone on kept._metadata.file_name = gone.name and kept._metadata.row_index = gone.place
            where kept._metadata.file_name in ({", ".join(map(_literal, found))})
        """
        self._move(
            name, [path for path in self.files[name] if basename(path) not in found] + self._write(_any_name(), rest)
        )

    def set_aside(self, name: str, query: str) -> None:
        if name in self.aside:
            self.execute(f"drop table {name}")
        self.aside[name] = self._write(name, query)

    def count_aside(self, name: str) -> int:
        return sum(map(self._count, self.aside[name]))

    def _drop(self, name: str) -> None:
        if self.files.pop(name, None):
            self.execute(f"drop {'view' if name in self.hollow else 'table'} {_quoted(name)}")
            self.hollow.discard(name)

    def _write_model(self, name: str, query: str) -> DataFrame:
        try:
            rows = _spark().sql(query)
        except PySparkException as error:
            raise DbtRuntimeError(str(error)) from None
        for column in (one for one in self.json_columns.get(name, ()) if one in rows.columns):
            rows = rows.withMetadata(column, JSON_MARK)
        rows.createTempView(view := _any_name())
        self.files[name] = self._write(name, f"select * from {view}")
        return rows

    def _write(self, name: str, query: str) -> list[str]:
        folder = f"{WORK}/{uuid4().hex}"
        self.execute(f"create table {_quoted(name)} {self._in(folder)} as\n{query}")
        return self._written(folder)

    def _written(self, folder: str) -> list[str]:
        return parquet_in([f"{folder}/{name}" for name in self.lake.names_in(folder)])

    def _move(self, name: str, paths: list[str]) -> None:
        """A file without rows stays only if it is the last, for its columns."""
        paths = [path for path in paths if path in self.files[name] or self._count(path)] or paths[-1:]
        if paths != self.files[name]:
            self.execute(f"alter table {_quoted(name)} set location {_literal(self._pattern(paths))}")
            self.files[name] = paths

    def _count(self, path: str) -> int:
        return int(pq.read_metadata(path, filesystem=self.lake.files).num_rows)

    def _in(self, folder: str) -> str:
        return f"using parquet location {_literal(f'{self.lake.spark_address}/{folder}')}"

    def _pattern(self, paths: list[str]) -> str:
        return f"{self.lake.spark_address}/{{{','.join(paths)}}}"


def _spark() -> SparkSession:
    """The one that dbt has started."""
    return SparkSession.builder.getOrCreate()


def _any_name() -> str:
    return f"rows_{uuid4().hex}"


def _plain(table: str) -> str:
    return table.replace("`", "")


def _quoted(name: str) -> str:
    return ".".join("`" + part.replace("`", "``") + "`" for part in name.split(".", 1))


def _literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
