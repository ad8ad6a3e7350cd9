"""Copies the warehouse, as for a dry run, and keeps a folder for the copy."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
import pyarrow as pa
from duckdb import DuckDBPyConnection
from filelock import FileLock

from firstparty.errors import WarehouseError
from firstparty.warehouse import raw_format
from firstparty.warehouse.opening import connect_to_read
from firstparty.warehouse.sql import has_table

# What a killed writer may leave beside the warehouse. The last two are of one that was in a checkpoint, or after it.
LOGS = (".wal", ".wal.checkpoint", ".wal.recovery")


@contextmanager
def scratch_folder(warehouse: Path) -> Iterator[Path]:
    """It lies beside the warehouse, where there is room, and only its owner may enter it."""
    with _explained(warehouse):
        folder = tempfile.TemporaryDirectory(prefix=_prefix(warehouse), dir=warehouse.parent)
    with folder, FileLock(Path(folder.name, "in_use"), thread_local=False):
        yield Path(folder.name)


def remove_abandoned(warehouse: Path) -> None:
    """Removes the scratch folders of commands that were killed."""
    with suppress(OSError):
        for folder in [path for path in warehouse.parent.iterdir() if path.name.startswith(_prefix(warehouse))]:
            with suppress(OSError):  # such as the time-out on a folder that is in use
                with FileLock(folder / "in_use", timeout=0):
                    pass
                shutil.rmtree(folder)


def copy_warehouse(warehouse: Path, copy: Path, say: Callable[[str], None]) -> None:
    """It keeps no run waiting while it copies, unless runs have spoiled the copy twice."""
    if not warehouse.exists():
        return
    for _ in range(2):
        before = _state(warehouse, say)
        _copy_files(warehouse, copy)
        if _state(warehouse, say) == before:
            return
    with connect_to_read(warehouse, say):
        _copy_files(warehouse, copy)


def _state(warehouse: Path, say: Callable[[str], None]) -> list[tuple[int, int, int]]:
    """A reader keeps writers out, so this is of no half-written file."""
    with connect_to_read(warehouse, say):
        found = [path.stat() for path in (Path(f"{warehouse}{ending}") for ending in ("", *LOGS)) if path.exists()]
    return [(one.st_ino, one.st_size, one.st_mtime_ns) for one in found]


def _copy_files(warehouse: Path, copy: Path) -> None:
    """The logs go first, because closing the other file may release a lock on it."""
    with _explained(warehouse):
        for ending in LOGS:
            Path(f"{copy}{ending}").unlink(missing_ok=True)
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{warehouse}{ending}", f"{copy}{ending}")
        shutil.copyfile(warehouse, copy)
        copy.chmod(warehouse.stat().st_mode | 0o600)


def copy_erased_ids(warehouse: Path, copy: Path, say: Callable[[str], None]) -> None:
    """A dry run that starts from nothing must still show nothing of the people who were erased."""
    if not warehouse.exists():
        return
    with connect_to_read(warehouse, say) as original:
        entries = erased_ids(original)
    if entries:
        with duckdb.connect(copy) as empty:
            start_with(empty, entries)


def start_with(empty: DuckDBPyConnection, entries: pa.Table | None) -> None:
    """Makes a `raw` that has only these erased ids."""
    raw_format.migrate(empty)
    if entries:
        empty.register("entries", entries).execute("insert into raw.erased_ids by name from entries")


def erased_ids(original: DuckDBPyConnection) -> pa.Table | None:
    """For a copy that has no decisions, by which an id that a line tied to someone is freed."""
    if not has_table(original, "raw", "erased_ids"):
        return None
    entries = original.table("raw.erased_ids")
    if has_table(original, "intermediate", "int_recorded_ids"):
        entries = entries.filter("file_id is null or key_hash in (select key_hash from intermediate.int_erased_ids)")
    return entries.to_arrow_table()


@contextmanager
def _explained(warehouse: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WarehouseError(f"This needs a copy of {warehouse}: {error.strerror}.") from None


def _prefix(warehouse: Path) -> str:
    return f"{warehouse.name}.dry_run_"
