"""Opens the warehouse, waiting while another process has it locked."""

import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from firstparty.errors import ConfigError, WarehouseError
from firstparty.warehouse.holders import holder_in

DEFAULT_WAIT_SECONDS = 60
SECONDS_BETWEEN_TRIES = 0.2


def connect(path: Path | str, say: Callable[[str], None] | None, **options: Any) -> DuckDBPyConnection:
    """With nobody to tell of a wait, it does not wait."""
    wait, started_at, said = wait_seconds(), time.monotonic(), ""
    while True:
        try:
            return duckdb.connect(path, **options)
        except duckdb.Error as error:
            if not (holder := holder_in(str(error))):
                raise WarehouseError(str(error)) from None
        locked = f"{path} is locked by {holder}."
        if not say:
            raise WarehouseError(locked)
        if time.monotonic() - started_at >= wait:
            raise WarehouseError(
                f"{locked} Let that finish, or close it if it is a SQL client, and run this command again. "
                f"To wait longer than {wait:g} s, set FIRSTPARTY_LOCK_WAIT."
            )
        if locked != said:
            say(locked if said else f"{locked} Waiting up to {wait:g} s.")
            said = locked
        time.sleep(SECONDS_BETWEEN_TRIES)


def connect_to_read(path: Path, say: Callable[[str], None] | None) -> DuckDBPyConnection:
    return _set_up(connect(path, say, read_only=True, config={"autoinstall_known_extensions": False}))


def connect_to_write(path: Path, say: Callable[[str], None]) -> DuckDBPyConnection:
    return _set_up(connect(path, say, config={"autoinstall_known_extensions": False}))


def connect_in_memory(scratch: Path) -> DuckDBPyConnection:
    """What does not fit goes to that folder."""
    return _set_up(duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": str(scratch)}))


def _set_up(connection: DuckDBPyConnection) -> DuckDBPyConnection:
    connection.execute("set timezone = 'UTC'; set enable_progress_bar = false")
    if limit := memory_limit():
        connection.execute("set memory_limit = ?", [limit])
    return connection


def file_of(connection: DuckDBPyConnection) -> Path:
    query = "select path from duckdb_databases() where database_name = current_database()"
    return Path(connection.execute(query).fetchall()[0][0])


def memory_limit() -> str | None:
    if not (limit := os.environ.get("FIRSTPARTY_MEMORY_LIMIT")):
        return None
    try:
        duckdb.connect(config={"memory_limit": limit}).close()
    except duckdb.Error:
        raise ConfigError([f"FIRSTPARTY_MEMORY_LIMIT: {limit!r} is not a size, such as 4GB"]) from None
    return limit


def wait_seconds() -> float:
    text = os.environ.get("FIRSTPARTY_LOCK_WAIT", "").strip() or str(DEFAULT_WAIT_SECONDS)
    if not re.fullmatch(r"\d*\.?\d+", text):
        raise ConfigError([f"FIRSTPARTY_LOCK_WAIT: {text!r} is not a number of seconds, such as 600"])
    return float(text)
