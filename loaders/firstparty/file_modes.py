"""Who may read the files that hold customers' data."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def umask_for(store: Path) -> int:
    """For a warehouse or lake, and all that goes with it: open to its group if it is itself, and never to everyone."""
    given = os.umask(0o077)
    os.umask(given)
    with suppress(OSError):
        if store.stat().st_mode & stat.S_IRGRP:
            return given | stat.S_IRWXO
    return given | stat.S_IRWXG | stat.S_IRWXO


@contextmanager
def as_private_as(store: Path, begun: Iterable[Path] = ()) -> Iterator[None]:
    """For all files that the process makes meanwhile, and those that it has begun with too wide a mode."""
    mask = umask_for(store)
    for path in begun:
        with suppress(OSError):
            if path.is_file() and (mode := path.stat().st_mode) & stat.S_IRWXO:
                path.chmod(mode & ~mask)
    earlier = os.umask(mask)
    try:
        yield
    finally:
        os.umask(earlier)


def copy_access(original: Path, copy: Path) -> None:
    """The mode and, as far as this user may give them, the group and the owner. Without an original it does nothing."""
    with suppress(FileNotFoundError):
        status = original.stat()
        with suppress(OSError, AttributeError):  # Windows has no chown.
            os.chown(copy, -1, status.st_gid)
            os.chown(copy, status.st_uid, -1)
        shutil.copymode(original, copy)


def replace_file(path: Path, content: bytes, like: Path | None = None) -> None:
    """In one step. The new file has the old one's mode from its first byte on, or else that of `like`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            copy_access(like if like and not path.exists() else path, draft)
            file.write(content)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
