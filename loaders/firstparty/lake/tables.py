"""A lake's tables, each a list of Parquet files that never change. Every call needs the lake's lock.

New files are written in work/. A commit lists in the file _changes what each changed table is to hold, and then moves
and deletes files until it does. If that is cut off, the next command goes on with it.
"""

import json
from collections import defaultdict
from posixpath import basename, dirname
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import fs

from firstparty.errors import WarehouseError
from firstparty.lake.lake import POINTER, Lake, is_data

WORK, CHANGES = "work", "_changes"
WRITTEN_WHOLE = "_SUCCESS"  # Spark's mark
ROWS_PER_GROUP = 250_000  # Spark reads a group in one task

Files = dict[str, list[str]]  # by schema.table, the paths in the lake


class Tables:
    def __init__(self, lake: Lake) -> None:
        self.lake = lake
        if lake.has(CHANGES):
            _carry_out(lake)
        self.number = _latest(lake)
        self.folders = _listing(lake)  # as they are
        self.files: Files = {}  # as the next commit leaves them
        for name, paths in self.folders.items() if self.number else ():
            is_whole = name.startswith("raw.") or f"{folder_of(name)}/{WRITTEN_WHOLE}" in paths
            if is_whole and (found := parquet_in(paths)):
                self.files[name] = found
        if "raw.lines" in self.files:
            self._take_numbered_files()
        self.committed = dict(self.files)
        self.dropped = {name for name in self.folders if name.startswith("raw.") and name not in self.files}

    def write(self, name: str, rows: pa.RecordBatchReader | pa.Table, adds: bool = False) -> None:
        """In the place of the table's rows, or beside them."""
        path = f"{WORK}/{uuid4().hex}.parquet"
        self.lake.files.create_dir(WORK)
        with pq.ParquetWriter(path, rows.schema, self.lake.files, compression="zstd") as writer:
            for batch in rows.to_batches(ROWS_PER_GROUP) if isinstance(rows, pa.Table) else rows:
                writer.write_batch(batch)
        self.files[name] = [*(self.files.get(name, []) if adds else []), path]

    def drop(self, name: str) -> None:
        self.files.pop(name, None)
        self.dropped |= {name} & self.folders.keys()

    def roll_back(self) -> None:
        self.files, self.dropped = dict(self.committed), {name for name in self.dropped if name.startswith("raw.")}

    def empty(self, name: str) -> None:
        self.write(name, pq.read_schema(self.files[name][0], filesystem=self.lake.files).empty_table())

    def commit(self) -> None:
        """Files that others have put in a changed table's folder go too."""
        placed = {name: [f"{folder_of(name)}/{basename(path)}" for path in self.files[name]] for name in self.files}
        changes = {
            name: paths for name, paths in self.files.items() if not paths == placed[name] == self.committed.get(name)
        }
        changes |= {name: [] for name in self.dropped - self.files.keys()}
        self.lake.replace_text(CHANGES, json.dumps({"number": self.number + 1, "tables": changes}))
        _carry_out(self.lake)
        self.folders = {name: paths for name, paths in self.folders.items() if name not in self.dropped} | placed
        self.number, self.files, self.committed, self.dropped = self.number + 1, placed, dict(placed), set()

    def _take_numbered_files(self) -> None:
        """Up to version 0.7, commit N wrote raw/TABLE/N.parquet: the new lines, and each other table whole."""
        last = f"{self.number:09}.parquet"
        for name in [name for name in self.files if name.startswith("raw.")]:
            paths = [path for path in self.files.pop(name) if basename(path) <= last]
            if name == "raw.lines":
                self.files["raw.own_lines"] = paths
            elif paths:
                self.files[name] = paths[-1:]


def folder_of(name: str) -> str:
    return name.replace(".", "/", 1)


def parquet_in(paths: list[str]) -> list[str]:
    return [path for path in paths if path.endswith(".parquet") and is_data(basename(path))]


def claim(lake: Lake) -> None:
    """Marks the place as a lake, before anything else is written to it."""
    if not lake.has(POINTER):
        lake.replace_text(POINTER, "0")


def _latest(lake: Lake) -> int:
    """The number of commits."""
    number = lake.read_text(POINTER).strip() if lake.has(POINTER) else "0"
    if not number.isdecimal():
        raise WarehouseError(f"{lake.address}/{POINTER} is damaged. Restore it, with raw/, from a backup.")
    return int(number)


def _listing(lake: Lake) -> Files:
    found = defaultdict(list)
    for schema in (name for name in lake.folders_in("") if name != WORK and is_data(name)):
        for entry in lake.files.get_file_info(fs.FileSelector(schema, recursive=True)):
            if entry.is_file and entry.path.count("/") == 2:
                found[dirname(entry.path).replace("/", ".")].append(entry.path)
    return {name: sorted(paths) for name, paths in found.items()}


def _carry_out(lake: Lake) -> None:
    changes = json.loads(lake.read_text(CHANGES))
    for name, paths in changes["tables"].items():
        folder = folder_of(name)
        if not paths:
            lake.remove(folder)
            continue
        lake.files.create_dir(folder)
        present, wanted = {*lake.names_in(folder, hidden=True)}, {basename(path): path for path in paths}
        for file in sorted(present - wanted.keys(), key=lambda file: file != WRITTEN_WHOLE):
            lake.remove(f"{folder}/{file}")
        for file in wanted.keys() - present:
            lake.files.move(wanted[file], f"{folder}/{file}")
        lake.files.open_output_stream(f"{folder}/{WRITTEN_WHOLE}").close()
    lake.replace_text(POINTER, str(changes["number"]))
    lake.files.delete_file(CHANGES)
