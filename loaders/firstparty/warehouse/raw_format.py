"""The version of the schema `raw`. raw_format_N.sql makes format N from the one before it."""

from importlib.resources import files

from duckdb import DuckDBPyConnection

from firstparty.errors import ConfigError
from firstparty.warehouse.sql import has_table, own_tables

LATEST = 6


def version(connection: DuckDBPyConnection) -> int:
    """0 for a warehouse in which nothing has run."""
    if not has_table(connection, "raw", "format"):
        return 0
    return int(connection.execute("select max(version) from raw.format").fetchall()[0][0])


def tables(connection: DuckDBPyConnection) -> list[str]:
    """Without the views."""
    return [name.removeprefix("raw.") for name in own_tables(connection) if name.startswith("raw.")]


def refuse_newer(connection: DuckDBPyConnection) -> None:
    if (found := version(connection)) > LATEST:
        problem = f"The warehouse is in format {found}, which is newer than this firstparty knows ({LATEST})."
        raise ConfigError([f"{problem} Install a newer release of the package."])


def migrate(connection: DuckDBPyConnection, up_to: int = LATEST) -> None:
    """Needs a transaction."""
    refuse_newer(connection)
    for step in range(version(connection) + 1, up_to + 1):
        connection.execute(files(__package__).joinpath(f"raw_format_{step}.sql").read_text())
