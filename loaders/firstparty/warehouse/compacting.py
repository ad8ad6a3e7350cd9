"""Writes the warehouse anew after an erasure or a pruning. DuckDB leaves changed and deleted rows in its blocks."""

import os

import duckdb
from duckdb import DuckDBPyConnection

from firstparty.errors import WarehouseError
from firstparty.file_modes import copy_access
from firstparty.warehouse.opening import file_of
from firstparty.warehouse.scratch import scratch_folder
from firstparty.warehouse.sql import literal, quoted

CAUSES = ("raw.erasures", "raw.pruned_parts")


def is_due(connection: DuckDBPyConnection) -> bool:
    return any(connection.execute(f"from {table} where not is_compacted limit 1").fetchall() for table in CAUSES)


def needs_another_build(connection: DuckDBPyConnection) -> bool:
    """Whether another person's line was changed, or an erasure showed retracted lines to a processor."""
    query = """
        select exists (from intermediate.int_stored_records where is_provisional)
            or exists (from staging.stg_feeds, staging.landing where has_processor and command = 'erase')
    """
    return bool(connection.execute(query).fetchall()[0][0])


def ends_this_build(connection: DuckDBPyConnection, command: str) -> bool:
    """Whether a whole build is to be followed by compacting."""
    return is_due(connection) and not (command == "erase" and needs_another_build(connection))


def mark_done(connection: DuckDBPyConnection, database: str = "") -> None:
    for table in CAUSES:
        connection.execute(f"update {database}{table} set is_compacted = true")


def compact(connection: DuckDBPyConnection) -> None:
    """Nothing may be written through this connection's database afterwards: it still has the old file open."""
    warehouse = file_of(connection).resolve()
    [(name,)] = connection.execute("select current_database()").fetchall()
    try:
        with scratch_folder(warehouse) as folder:
            copy, copy_name = folder / "copy.duckdb", quoted(f"{name} copy")
            # No log may be left, or it would be replayed onto the copy.
            connection.execute("force checkpoint")
            connection.execute(f"attach {literal(copy)} as {copy_name}")
            connection.execute(f"copy from database {quoted(name)} to {copy_name}")
            mark_done(connection, f"{copy_name}.")
            # It stays attached, and so locked, until the old file is closed too.
            connection.execute(f"checkpoint {copy_name}")
            copy_access(warehouse, copy)
            os.replace(copy, warehouse)
    except (OSError, duckdb.Error, WarehouseError) as error:
        raise WarehouseError(
            f"Lines were deleted, but the free blocks of {warehouse} may still hold them. To write it anew, the disk "
            f"needs room for a copy; the next build tries again. {error.__context__ or error}"
        ) from None
