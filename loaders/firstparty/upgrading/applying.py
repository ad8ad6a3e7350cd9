"""Carries out an upgrade so that it can be killed: the project's record holds all the changes until they are made."""

import os
import shutil
from base64 import b64decode, b64encode
from contextlib import suppress
from pathlib import Path

from firstparty.file_modes import replace_file
from firstparty.release import RECORD, read_record
from firstparty.upgrading.planning import ASIDE, Changes
from firstparty.upgrading.shipped import Record, as_json, file_hash


def begin(folder: Path, changes: Changes, record: Record) -> None:
    files = {
        name: {"was": _hash_of(folder / name), "new": None if new is None else b64encode(new).decode()}
        for name, new in changes.files.items()
    }
    pending = vars(changes) | {"files": files, "record": record}
    _write(folder / RECORD, as_json(read_record(folder) | {"pending": pending}))


def finish(folder: Path) -> Changes:
    pending = read_record(folder)["pending"]
    changes = Changes({}, pending["merged"], pending["left_to_do"])
    for name, change in pending["files"].items():
        path, new = folder / name, None if change["new"] is None else b64decode(change["new"])
        if _hash_of(path) not in (None, change["was"], new is not None and file_hash(new)):
            _write(folder / f"{name}{ASIDE}0", path.read_bytes())
            changes.left_to_do.append(f"{name}{ASIDE}0 has what you changed while the upgrade was half done.")
        _remove(path) if new is None else _write(path, new)
        changes.files[name] = new
    for parsed in folder.glob("target/**/partial_parse.msgpack"):  # dbt would keep unit tests that are gone
        parsed.unlink()
    _write(folder / RECORD, as_json(pending["record"]))
    return changes


def _remove(path: Path) -> None:
    path.unlink(missing_ok=True)
    shutil.rmtree(path.parent / "__pycache__", ignore_errors=True)
    with suppress(OSError):  # unless it holds something else
        os.removedirs(path.parent)


def _write(path: Path, content: bytes) -> None:
    """A link stays one, and what is set aside has the mode of the file that it was in."""
    replace_file(path.resolve(), content, like=path.with_name(path.name.partition(ASIDE)[0]))


def _hash_of(path: Path) -> str | None:
    return file_hash(path.read_bytes()) if path.is_file() else None
