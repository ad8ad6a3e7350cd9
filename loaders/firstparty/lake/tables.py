"""A lake's tables, each a list of Parquet files that never change. Every call needs the lake's lock.

New files are written in work/. A commit lists in the file _changes what each changed table is to hold, and then moves
and deletes files until it does. If that is cut off, the next command goes on with it. Afterwards the file _commit lists
the files that count, so that those which a backup has gathered over time are never taken together.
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
STATE = ("raw.", "sent_rows.")  # what no build can make again
LISTED = (*STATE, "intermediate.")

Files = dict[str, list[str]]  # by schema.table, the paths in the lake


class Tables:
    def __init__(self, lake: Lake) -> None:
        self.lake = lake
        if lake.has(CHANGES):
            _carry_out(lake)
        self.number, listed = _read_pointer(lake)
        self.folders = _listing(lake)  # as they are
        self.files: Files = {}  # as the next commit leaves them
        for name, paths in self.folders.items() if self.number else ():
            if not name.startswith(LISTED) and f"{folder_of(name)}/{WRITTEN_WHOLE}" in paths and parquet_in(paths):
                self.files[name] = parquet_in(paths)
        if self.number and not listed:
            self._take_numbered_files()
        lost = {name: path for name in listed for path in {*listed[name]} - {*self.folders.get(name, ())}}
        for name in (name for name in lost if name.startswith(STATE)):
            raise WarehouseError(f"{lake.address}/{lost[name]} is missing. Restore the lake from a backup.")
        # The tables of the stored work hold only together.
        self.files |= {name: paths for name, paths in listed.items() if name.startswith(STATE) or not lost}
        self.committed, self.dropped = dict(self.files), set[str]()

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
        self.files, self.dropped = dict(self.committed), set()

    def empty(self, name: str) -> None:
        self.write(name, pq.read_schema(self.files[name][0], filesystem=self.lake.files).empty_table())

    def commit(self) -> None:
        """Files that others have put in a changed table's folder go too."""
        placed = {name: [f"{folder_of(name)}/{basename(path)}" for path in self.files[name]] for name in self.files}
        listed = {name: paths for name, paths in placed.items() if name.startswith(LISTED)}
        mixed = {name for name, paths in listed.items() if {*paths} != {*parquet_in(self.folders.get(name, []))}}
        changes = {name: paths for name, paths in self.files.items() if paths != placed[name] or name in mixed}
        self.dropped |= {name for name in self.folders if name.startswith(LISTED)}
        changes |= {name: [] for name in self.dropped - self.files.keys()}
        self.lake.replace_text(CHANGES, json.dumps({"number": self.number + 1, "listed": listed, "tables": changes}))
        _carry_out(self.lake)
        self.folders = {name: paths for name, paths in self.folders.items() if name not in self.dropped} | placed
        self.number, self.files, self.committed, self.dropped = self.number + 1, placed, dict(placed), set()

    def _take_numbered_files(self) -> None:
        """Up to version 0.7, commit N wrote raw/TABLE/N.parquet: the new lines, and each other table whole."""
        last = f"{self.number:09}.parquet"
        if f"raw/format/{last}" not in self.folders.get("raw.format", ()):
            raise WarehouseError(f"{self.lake.address}/{POINTER} is not that of raw/. Restore both from one backup.")
        for name in (name for name in self.folders if name.startswith("raw.")):
            paths = [path for path in parquet_in(self.folders[name]) if basename(path) <= last]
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


def _read_pointer(lake: Lake) -> tuple[int, Files]:
    """The number of commits, and the files of the last."""
    number, _, files = (lake.read_text(POINTER) if lake.has(POINTER) else "0").partition("\n")
    try:
        return int(number), json.loads(files or "{}")
    except ValueError:
        raise WarehouseError(f"{lake.address}/{POINTER} is damaged. Restore it, with raw/, from a backup.") from None


def _listing(lake: Lake) -> Files:
    found = defaultdict(list)
    for schema in (name for name in lake.folders_in("") if name != WORK and is_data(name)):
        for entry in lake.files.get_file_info(fs.FileSelector(schema, recursive=True)):
            if entry.is_file and entry.path.count("/") == 2:
                found[dirname(entry.path).replace("/", ".")].append(entry.path)
    return {name: sorted(paths) for name, paths in found.items()}


def _carry_out(lake: Lake) -> None:
    changes = json.loads(lake.read_text(CHANGES))
    if changes["number"] <= _read_pointer(lake)[0]:  # It is done.
        lake.files.delete_file(CHANGES)
        return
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
    lake.replace_text(POINTER, f"{changes['number']}\n{json.dumps(changes['listed'])}")
    lake.files.delete_file(CHANGES)
