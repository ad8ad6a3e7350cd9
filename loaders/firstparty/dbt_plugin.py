"""Where dbt meets the loaders: a dbt-duckdb plugin (see profiles.yml), and the work of the landing model."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pyarrow as pa
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.events.logging import AdapterLogger
from dbt.flags import get_flags
from dbt_common.exceptions import DbtRuntimeError
from dbt_common.invocation import get_invocation_id
from duckdb import DuckDBPyConnection

from firstparty.config.project import Project, load_project
from firstparty.errors import ConfigError
from firstparty.landing import raw
from firstparty.landing.run import land
from firstparty.terminal import printable


class Plugin(BasePlugin):
    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        if limit := os.environ.get("FIRSTPARTY_MEMORY_LIMIT"):
            config["memory_limit"] = limit

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        """Bad configuration stops dbt here, before any node runs, with exit status 2 and no traceback."""
        if get_flags().WHICH in ("build", "run", "seed"):
            try:
                _project(conn).feeds_to_land(_chosen_feeds())
            except ConfigError as error:
                raise DbtRuntimeError(f"Nothing was imported. Mend the configuration:\n{error}") from None


def land_new_files(session: DuckDBPyConnection) -> pa.Table:
    """Returns the run, as a table of one row."""
    logger = AdapterLogger("firstparty")
    # dbt holds a transaction open on the session; a cursor of it can commit file by file.
    with session.cursor() as connection:
        run = land(
            connection,
            _project(connection),
            _chosen_feeds(),
            get_invocation_id(),
            lambda text: logger.info(printable(text)),
        )
    return pa.Table.from_pylist([asdict(run)])


def _project(connection: DuckDBPyConnection) -> Project:
    return load_project(Path(get_flags().PROJECT_DIR), raw.known_feeds(connection))


def _chosen_feeds() -> list[str]:
    """`firstparty run --feed` passes its choice this way; a dbt var would make dbt parse the project again."""
    return list(json.loads(os.environ.get("FIRSTPARTY_CHOSEN_FEEDS", "[]")))
