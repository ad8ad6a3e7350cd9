"""Carries out an upgrade so that it can be killed: the project's record holds all the changes until they are made."""

import os
import shutil
from base64 import b64decode, b64encode
from contextlib import suppress
from pathlib import Path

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


def pending_changes(folder: Path) -> Changes | None:
    if not (pending := read_record(folder).get("pending")):
        return None
    files = {name: None if one["new"] is None else b64decode(one["new"]) for name, one in pending["files"].items()}
    changes = Changes({}, pending["merged"], pending["kept_aside"])
    for name, new in files.items():
        if _hash_of(folder / name) not in (None, pending["files"][name]["was"], new is not None and file_hash(new)):
            changes.files[f"{name}{ASIDE}0"] = (folder / name).read_bytes()
            changes.kept_aside.append(f"{name}{ASIDE}0 has what you changed while the upgrade was half done.")
        changes.files[name] = new
    return changes


def finish(folder: Path, changes: Changes) -> None:
    for name, new in changes.files.items():
        if new is not None:
            _write(folder / name, new)
            continue
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # unless it holds something else
            shutil.rmtree((folder / name).parent / "__pycache__", ignore_errors=True)
            os.removedirs((folder / name).parent)
    _write(folder / RECORD, as_json(read_record(folder)["pending"]["record"]))


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(content)
    with suppress(FileNotFoundError):
        shutil.copymode(path, draft)
    draft.replace(path)


def _hash_of(path: Path) -> str | None:
    return file_hash(path.read_bytes()) if path.is_file() else None
