"""Changes a lake's tables with Spark. The macros in macros/core/engine/spark/ call it as `adapter.lake()`.

Spark cannot change a Parquet file. So it writes new ones in work/, and is told which files a table has now.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from posixpath import basename
from typing import Any
from uuid import uuid4

import pyarrow.parquet as pq
from pyspark.sql import SparkSession

from firstparty.lake.lake import Lake
from firstparty.lake.tables import WORK, Files, parquet_in


class SparkTables:
    def __init__(self, lake: Lake, execute: Callable[..., Any]) -> None:
        """`execute` is dbt's, which logs a statement and words its errors."""
        self.lake, self.execute = lake, execute
        self.files: Files = {}  # of the tables that Spark knows
        self.aside: Files = {}
        self.hollow: set[str] = set()  # the tables that it knows to be empty

    def show(self, files: Files) -> None:
        spark = SparkSession.builder.getOrCreate()
        for schema in {"builds", *(name.partition(".")[0] for name in files)}:
            spark.sql(f"create schema if not exists {_quoted(schema)}")
        with ThreadPoolExecutor(4) as pool:
            [*pool.map(spark.sql, (f"create table {_quoted(name)} {self._at(files[name])}" for name in files))]
        self.files |= files

    def has(self, name: str) -> bool:
        return name in self.files

    def define(self, name: str, query: str) -> None:
        self.execute(f"create view {_quoted(name)} as\n{query}")

    def replace(self, name: str, query: str) -> None:
        if name in self.files:
            self.execute(f"drop {'view' if name in self.hollow else 'table'} {_quoted(name)}")
            self.hollow.discard(name)
        self.files[name] = self._write(name, query)
        self.mark_if_empty(name)

    def mark_if_empty(self, name: str) -> None:
        """Spark then leaves all that depends on its rows out of a plan. The table can no longer be changed."""
        if not any(map(self._count, self.files[name])):
            files = _quoted(f"{name.partition('.')[0]}.{_any_name()}")
            self.execute(f"alter table {_quoted(name)} rename to {files}")
            self.define(name, f"select * from {files} where false")
            self.hollow.add(name)

    def extend(self, name: str, query: str) -> None:
        """If its columns have changed, so have its keys, and the earlier rows go."""
        if name not in self.files:
            self.files[name] = self._write(name, query)
            return None
        paths, spark = self._write(added := _any_name(), query), SparkSession.builder.getOrCreate()
        if spark.table(added).dtypes == spark.table(_quoted(name)).dtypes:
            return self._move(name, self.files[name] + paths)
        self.execute(f"drop table {_quoted(name)}")
        self.show({name: paths})

    def insert(self, table: str, query: str) -> None:
        name, added, folder = _plain(table), _any_name(), f"{WORK}/{uuid4().hex}"
        self.execute(f"create table {added} like {table} {self._in(folder)}")
        self.execute(f"insert into {added} by name\n{query}")
        self._move(name, self.files[name] + self._written(folder))

    def delete(self, table: str, condition: str) -> None:
        """Only the files that lose a row are written anew."""
        name, rows = _plain(table), f"from {table} as stored where {condition}"
        found = {row[0] for row in self.execute(f"select distinct _metadata.file_name {rows}", fetch=True)[1]}
        if not found:
            return
        rest = f"""
            select kept.* from {table} as kept
            anti join (select _metadata.file_name as name, _metadata.row_index as place {rows}) as gone
                on kept._metadata.file_name = gone.name and kept._metadata.row_index = gone.place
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
            self.execute(f"alter table {_quoted(name)} set location {self._address(paths)}")
            self.files[name] = paths

    def _count(self, path: str) -> int:
        return int(pq.read_metadata(path, filesystem=self.lake.files).num_rows)

    def _in(self, folder: str) -> str:
        return f"using parquet location {_literal(f'{self.lake.spark_address}/{folder}')}"

    def _at(self, paths: Iterable[str]) -> str:
        return f"using parquet location {self._address(paths)}"

    def _address(self, paths: Iterable[str]) -> str:
        return _literal(f"{self.lake.spark_address}/{{{','.join(paths)}}}")


def _any_name() -> str:
    return f"rows_{uuid4().hex}"


def _plain(table: str) -> str:
    return table.replace("`", "")


def _quoted(name: str) -> str:
    return ".".join("`" + part.replace("`", "``") + "`" for part in name.split(".", 1))


def _literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
