"""Lets one command at a time at a lake."""

import fcntl
import hashlib
import socket
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from botocore.exceptions import BotoCoreError, ClientError
from pyarrow import ArrowInvalid

from firstparty.errors import WarehouseError
from firstparty.file_modes import as_private_as
from firstparty.lake.lake import Lake
from firstparty.warehouse.opening import SECONDS_BETWEEN_TRIES, wait_seconds

LOCK = "_lock"


@contextmanager
def locked(lake: Lake, say: Callable[[str], None]) -> Iterator[None]:
    name = hashlib.sha256(lake.address.encode()).hexdigest()[:16]
    path = Path(tempfile.gettempdir(), f"firstparty-{name}.lock") if lake.s3 else Path(lake.root, LOCK)
    try:
        lake.refuse_if_foreign()
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with as_private_as(Path(lake.root)), path.open("a") as file:
            _wait(lake, say, lambda: _holder_here(file.fileno()) or _holder_elsewhere(lake, path))
            try:
                yield
            finally:
                if lake.s3:
                    lake.files.delete_file(LOCK)
    except BrokenPipeError:  # of the command's output
        raise
    except (OSError, ArrowInvalid, BotoCoreError, ClientError) as error:
        raise WarehouseError(f"{lake.address}: {error}") from None


def _wait(lake: Lake, say: Callable[[str], None], take: Callable[[], str | None]) -> None:
    wait, started_at = wait_seconds(), time.monotonic()
    if (holder := take()) and wait:
        say(f"{lake.address} is locked by {holder}. Waiting up to {wait:g} s.")
    while holder and time.monotonic() - started_at < wait:
        time.sleep(SECONDS_BETWEEN_TRIES)
        holder = take()
    if holder:
        raise WarehouseError(
            f"{lake.address} is locked by {holder}. Let that finish, and run this command again. "
            f"To wait longer than {wait:g} s, set FIRSTPARTY_LOCK_WAIT."
        )


def _holder_here(descriptor: int) -> str | None:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return "another firstparty command"
    return None


def _holder_elsewhere(lake: Lake, local_lock: Path) -> str | None:
    """A bucket's lock is an object. One that names the local lock, which is ours now, was left by a killed run."""
    if not lake.s3:
        return None
    bucket, key = f"{lake.root}/{LOCK}".split("/", 1)
    ours = f"{socket.gethostname()} {local_lock}"
    try:
        lake.s3.put_object(Bucket=bucket, Key=key, Body=ours.encode(), IfNoneMatch="*")
        return None
    except ClientError as error:
        if error.response["Error"]["Code"] not in ("PreconditionFailed", "ConditionalRequestConflict"):
            raise
    try:
        holder = lake.read_text(LOCK)
    except FileNotFoundError:
        return "a command that has just ended"
    if holder == ours:
        return None
    return f"a command on {holder.partition(' ')[0]} (if it was killed, delete {lake.address}/{LOCK})"
