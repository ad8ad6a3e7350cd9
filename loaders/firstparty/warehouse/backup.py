"""Writes a copy of the warehouse that stands by itself, with the downloads that are kept beside it."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import duckdb

from firstparty.errors import CallError
from firstparty.file_modes import as_private_as, copy_access
from firstparty.sources.kept import NOTE, Keeping
from firstparty.warehouse.opening import connect_to_read
from firstparty.warehouse.scratch import LOGS, copy_warehouse, remove_abandoned, scratch_folder
from firstparty.warehouse.sql import has_table

IS_A_SCHEMA = "from duckdb_schemas() where not internal and schema_name = lower(?) and schema_name <> 'main'"


def back_up(warehouse: Path, path: Path, replaces: bool, say: Callable[[str], None]) -> int:
    """Returns the number of kept downloads. The file comes last, so where it stands, the backup is whole."""
    warehouse, path = warehouse.resolve(), path.resolve()
    _check(warehouse, path, replaces)
    drafts = path.with_name(f".{warehouse.name}")
    remove_abandoned(drafts)
    with as_private_as(warehouse), scratch_folder(drafts) as folder:
        draft = folder / "draft.duckdb"
        # These go first, because a run deletes a download once the warehouse has its lines.
        with connect_to_read(warehouse, say):
            downloads = _copy_downloads(_kept(warehouse), _kept(draft))
        copy_warehouse(warehouse, draft, say)
        with duckdb.connect(draft) as connection:
            connection.execute("force checkpoint")  # which takes in a killed run's log
            if connection.execute(IS_A_SCHEMA, [path.name.partition(".")[0]]).fetchall():
                raise CallError(f"DuckDB could not tell {path.name} from the schema of that name. Choose another.")
        _flush(draft)
        copy_access(warehouse, draft)

        _check(warehouse, path, replaces)
        for download in downloads:
            _move(_kept(draft) / download, _kept(path) / download)
        for ending in LOGS:
            Path(f"{path}{ending}").unlink(missing_ok=True)
        os.replace(draft, path)
    for earlier in _downloads(_kept(path)):
        if earlier.relative_to(_kept(path)) not in downloads:
            shutil.rmtree(earlier)
    return len(downloads)


def _check(warehouse: Path, path: Path, replaces: bool) -> None:
    own = [Path(f"{warehouse}{ending}") for ending in ("", ".kept", ".landing", ".tmp", *LOGS)]
    is_own = any(map(path.is_relative_to, own)) or warehouse.is_relative_to(_kept(path))
    if is_own or (path.exists() and path.samefile(warehouse)):
        raise CallError(f"{path} is the warehouse, or belongs to it. Name another place.")
    if path.exists() and not path.is_file():
        raise CallError(f"{path} is not a file. Name one, such as {path / warehouse.name}.")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise CallError(f"{path.parent} is not a folder in which you may write.")
    if path.exists() and not replaces:
        raise CallError(f"{path} is there already. Name another file, or add --replace.")
    if _kept(path).exists() and not replaces:
        raise CallError(f"{_kept(path)} is there already. Name another file, or add --replace.")
    if path.exists() and path.stat().st_size and not _is_warehouse(path):
        raise CallError(f"{path} is no earlier backup, so it is not replaced.")


def _is_warehouse(path: Path) -> bool:
    with suppress(duckdb.Error), duckdb.connect(path, read_only=True) as connection:
        return has_table(connection, "raw", "format")
    return False


def _kept(warehouse: Path) -> Path:
    return Keeping.beside(warehouse).folder


def _downloads(kept: Path) -> list[Path]:
    return [note.parent for note in kept.glob(f"*/*/{NOTE}")]


def _copy_downloads(kept: Path, copy: Path) -> list[Path]:
    """A check of `watch` may take one away meanwhile, if its server still has it."""
    downloads = []
    for folder in _downloads(kept):
        with suppress(FileNotFoundError):
            (target := copy / folder.relative_to(kept)).mkdir(parents=True)
            for file in [*folder.iterdir()]:
                _flush(Path(shutil.copyfile(file, target / file.name)))
            downloads.append(folder.relative_to(kept))
    return downloads


def _move(folder: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for file in [*folder.iterdir()]:
        os.replace(file, target / file.name)


def _flush(path: Path) -> None:
    with path.open("ab") as file:
        os.fsync(file.fileno())
