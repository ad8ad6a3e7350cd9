"""Tells the queries that would give the rows which their table has from the last build."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from posixpath import basename

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from firstparty.building.graph import digest
from firstparty.lake.lake import Lake

NAME = re.compile(r"(?=\b(\w+(?:\.\w+)?))")
# A larger table counts as changed whenever it has other files.
MAX_COMPARED_BYTES, MAX_COMPARED_ROWS = 256_000, 10_000


class Reuse:
    def __init__(self, lake: Lake, earlier: Mapping[str, str], circumstances: str) -> None:
        self.lake, self.earlier, self.circumstances = lake, earlier, circumstances
        self.memos: dict[str, str] = {}  # by table, a hash of its rows and of all that went into them
        self._described, self._connection = cache(self._describe), duckdb.connect()

    def keys(self, query: str, tables: Mapping[str, list[str]], views: Mapping[str, str]) -> tuple[str, str]:
        """Of the query with all that it names, and with only the columns of that and which of it is empty."""
        files, definitions = ({name.lower(): one for name, one in [*given.items()]} for given in (tables, views))
        texts, names = [query], set[str]()
        for text in texts:
            found = sorted({*NAME.findall(text.replace("`", "").lower())} - names)
            names.update(found)
            texts += [str(definitions[name]) for name in found if name in definitions]
        # A name that is more than a word cannot be looked for.
        inputs = {name: self._described(tuple(files[name])) for name in files if name in names or not _is_plain(name)}
        shapes = {name: (columns, bool(rows)) for name, (columns, rows) in inputs.items()}
        return digest(self.circumstances, texts, inputs), digest(self.circumstances, texts, shapes)

    def holds(self, name: str, keys: tuple[str, str], paths: list[str]) -> bool:
        with suppress(pa.ArrowInvalid, OSError):  # A damaged table is built again.
            if name in self.earlier and self.earlier[name] in [self._memo(key, paths) for key in keys]:
                self.memos[name] = self.earlier[name]
                return True
        return False

    def note(self, name: str, key: str, paths: list[str]) -> None:
        self.memos[name] = self._memo(key, paths)

    def _memo(self, key: str, paths: list[str]) -> str:
        return digest(key, self._described(tuple(paths)))

    def _describe(self, paths: tuple[str, ...]) -> tuple[str, list[str]]:
        """A table's columns, and what stands for its rows. Spark writes the same rows in other bytes each time."""
        files = self.lake.files
        columns = str([(one.name, one.type) for one in pq.read_schema(paths[0], filesystem=files)])
        if sum(one.size for one in files.get_file_info([*paths])) > MAX_COMPARED_BYTES:
            return columns, sorted(map(basename, paths))
        counts = {path: pq.read_metadata(path, filesystem=files).num_rows for path in paths}
        if sum(counts.values()) > MAX_COMPARED_ROWS:
            return columns, sorted(map(basename, paths))
        return columns, sorted(row for path in paths if counts[path] for row in self._hashed_rows(path))

    def _hashed_rows(self, path: str) -> list[str]:
        try:
            with self._connection.cursor() as cursor:
                rows = cursor.from_arrow(pq.read_table(path, filesystem=self.lake.files, partitioning=None))
                return [row for (row,) in rows.project("md5(to_json(row(*columns(*))))").fetchall()]
        except duckdb.Error:  # It has a type that DuckDB lacks.
            return [basename(path)]


def _is_plain(name: str) -> bool:
    return bool(re.fullmatch(r"\w+(\.\w+)?", name))
