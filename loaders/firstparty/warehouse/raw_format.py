"""The version of the schema `raw`. raw_format_N.sql makes format N from the one before it."""

from importlib.resources import files

from duckdb import DuckDBPyConnection

from firstparty.errors import ConfigError
from firstparty.warehouse.opening import has_table

LATEST = 3
WITH_DECISIONS = 2
WITH_LINKS_AND_ERASURE = 3
UPGRADING = 'See "Upgrading" in docs/operations.md of the newer release.'


def version(connection: DuckDBPyConnection) -> int:
    """0 for a warehouse in which nothing has run."""
    if not has_table(connection, "raw", "format"):
        return 0
    return int(connection.execute("select max(version) from raw.format").fetchall()[0][0])


def refuse_newer(connection: DuckDBPyConnection, format_of_models: int = LATEST) -> None:
    found = version(connection)
    if max(found, format_of_models) > LATEST:
        what = "The warehouse is in" if found > LATEST else "The project's models read"
        raise ConfigError(
            [
                f"{what} format {max(found, format_of_models)}, which is newer than this firstparty knows ({LATEST}). "
                "Install a newer release of the package."
            ]
        )
    if found > format_of_models:
        raise ConfigError(
            [f"The warehouse is in format {found}, newer than the project's models ({format_of_models}). {UPGRADING}"]
        )


def upgrade(connection: DuckDBPyConnection, format_of_models: int) -> None:
    """Goes no further than the project's models, so a newer package alone changes nothing. Needs a transaction."""
    refuse_newer(connection, format_of_models)
    for step in range(version(connection) + 1, format_of_models + 1):
        connection.execute(files(__package__).joinpath(f"raw_format_{step}.sql").read_text())
