"""Where dbt meets the loaders: a dbt-duckdb plugin (see profiles.yml), and the work of the landing model."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.events.logging import AdapterLogger
from dbt.flags import get_flags
from dbt_common.exceptions import DbtRuntimeError
from dbt_common.invocation import get_invocation_id
from duckdb import DuckDBPyConnection

from firstparty import dbt_events
from firstparty.config.project import Project, load_project
from firstparty.errors import CallError, ConfigError, WarehouseError
from firstparty.landing import raw
from firstparty.landing.run import land
from firstparty.request import Request
from firstparty.terminal import printable
from firstparty.warehouse import opening, raw_format, scratch


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self.original = Path(path) if (path := plugin_config.get("dry_run_of")) else None
        self.held = ExitStack()  # until dbt ends
        self.refusal: str | None = None

    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        """dbt-duckdb calls this just before it connects, so the wait for the lock is here."""
        with self._explained():
            if limit := os.environ.get("FIRSTPARTY_MEMORY_LIMIT"):
                config["memory_limit"] = _checked_memory_limit(limit)
            if self.original:
                _say("Dry run: this builds in a scratch copy of the warehouse, and stores nothing.")
                folder = self.held.enter_context(scratch.scratch_folder(self.original))
                creds.path = str(folder / f"{creds.database}.duckdb")
                copy = scratch.copy_erased_ids if _request().all_files else scratch.copy_warehouse
                copy(self.original, Path(creds.path), _say)
            scratch.remove_abandoned(self.original or Path(creds.path))
            # dbt's connection shares this one's database, and so its lock.
            self.held.enter_context(opening.connect(creds.path, _say, config=config))

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        """Bad configuration stops dbt here, before any node runs."""
        with self._explained():
            if dbt_events.is_writing():
                raw_format.refuse_newer(conn)
                project = _project(conn)
                raw_format.refuse_newer(conn, project.raw_format)
                project.feeds_for(_request())
                if self.original:
                    scratch.keep_earlier_results(conn)
        dbt_events.follow(conn, is_dry=bool(self.original), at_end=self.held.close)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """dbt tries to connect once for each schema. The first refusal stands, or it would wait as many times."""
        if self.refusal:
            raise DbtRuntimeError(self.refusal)
        try:
            yield
            return
        except ConfigError as error:
            self.refusal = f"Nothing was imported. Mend the configuration:\n{error}"
        except (WarehouseError, OSError, duckdb.Error) as error:
            self.refusal = f"The warehouse cannot be opened: {error}"
            dbt_events.exit_for_attention()
        self.held.close()
        raise DbtRuntimeError(self.refusal)


def land_new_files(session: DuckDBPyConnection) -> pa.Table:
    """Returns the run, as a table of one row."""
    request = _request()
    # dbt holds a transaction open on the session; a cursor of it can commit file by file.
    with session.cursor() as connection:
        try:
            run = land(connection, _project(connection), request, get_invocation_id(), _say)
        except (CallError, ConfigError, OSError, duckdb.Error, dbt_events.CancelledError) as error:
            dbt_events.end_early(connection, get_invocation_id())
            sys.tracebacklimit = 0  # dbt prints a model's traceback, and these errors are not the code's
            raise DbtRuntimeError(f"Landing stopped. The next run goes on from here. {error}") from None
    return pa.Table.from_pylist([asdict(run) | {"command": request.command}])


def _say(text: str) -> None:
    AdapterLogger("firstparty").info(printable(text))
    dbt_events.stop_if_cancelled()


def _project(connection: DuckDBPyConnection) -> Project:
    return load_project(Path(get_flags().PROJECT_DIR), raw.known_feeds(connection) | {*_request().past_feeds})


def _request() -> Request:
    return Request.from_environment() or Request()


def _checked_memory_limit(limit: str) -> str:
    try:
        duckdb.connect(config={"memory_limit": limit}).close()
    except duckdb.Error:
        raise ConfigError([f"FIRSTPARTY_MEMORY_LIMIT: {limit!r} is not a size, such as 4GB"]) from None
    return limit
