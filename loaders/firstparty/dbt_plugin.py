"""Where dbt meets the loaders: a dbt-duckdb plugin (see profiles.yml), and the work of the landing model."""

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
from firstparty.building import call
from firstparty.building.guard import Guard
from firstparty.config.project import Project, load_project
from firstparty.errors import CallError, ConfigError, OutdatedError, WarehouseError
from firstparty.file_modes import as_private_as
from firstparty.landing import raw
from firstparty.landing.run import land
from firstparty.request import Request
from firstparty.sources.kept import Keeping
from firstparty.terminal import printable
from firstparty.warehouse import dev_copy, opening, raw_format, scratch


class Plugin(BasePlugin):
    is_dev = False  # for the landing model, which has no way to the plugin itself
    keeping: Keeping | None = None  # likewise

    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self.dry_run_of, self.dev_copy_of = plugin_config.get("dry_run_of"), plugin_config.get("dev_copy_of")
        self.held = ExitStack()  # until dbt ends
        self.refusal: str | None = None
        self.guard: Guard | None = None
        Plugin.is_dev = bool(self.dev_copy_of)
        Plugin.keeping = Keeping.beside(Path(self.dry_run_of), is_dry=True) if self.dry_run_of else None

    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        """dbt-duckdb calls this just before it connects, so the wait for the lock is here."""
        with self._explained():
            warehouse = Path(self.dry_run_of or self.dev_copy_of or creds.path)
            self.held.enter_context(as_private_as(warehouse, begun=_dbt_files()))
            if call.is_writing():
                call.refuse_thinned_inputs()
            if limit := opening.memory_limit():
                config["memory_limit"] = limit
            if self.dry_run_of:
                _say("Dry run: this builds in a scratch copy of the warehouse, and stores nothing.")
                folder = self.held.enter_context(scratch.scratch_folder(Path(self.dry_run_of)))
                creds.path = str(folder / f"{creds.database}.duckdb")
                copy = scratch.copy_erased_ids if _request().all_files else scratch.copy_warehouse
                copy(Path(self.dry_run_of), Path(creds.path), _say)
            if self.dev_copy_of:
                dev_copy.provide(Path(self.dev_copy_of), Path(creds.path), _say)
            scratch.remove_abandoned(Path(self.dry_run_of or creds.path))
            # dbt's connection shares this one's database, and so its lock.
            self.held.enter_context(opening.connect(creds.path, _say, config=config))

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        """Bad configuration stops dbt here, before any node runs."""
        self.connection = conn
        with self._explained():
            if call.is_writing():
                raw_format.refuse_newer(conn)
                _project(conn).feeds_for(_request())
                if self.dry_run_of:
                    scratch.keep_earlier_results(conn)
        dbt_events.follow(
            conn, bool(self.dry_run_of), lambda: bool(self.guard and self.guard.is_whole), at_end=self.held.close
        )

    def store(self, target_config: Any) -> None:
        """The macro `tell_plugin` calls this."""
        step, subject = target_config.location.format, target_config.config
        with self._explained():
            if step == "start":
                selected = call.selected_nodes(subject) if call.is_writing() else []
                folder = Path(get_flags().PROJECT_DIR)
                self.guard = Guard(self._cursor(), subject, selected, call.is_full_refresh(), folder)
                self.guard.start(call.whole_command(), _say)
            elif step == "finish" and self.guard:
                self.guard.finish(subject, _say)
            elif step == "store" and not self.guard:
                raise ConfigError(["dbt_project.yml: `on-run-start` must call {{ start_run() }}"])

    def _cursor(self) -> DuckDBPyConnection:
        """With the profile's settings, as dbt's own have them."""
        cursor = self.held.enter_context(self.connection.cursor())
        for name, value in ((self.creds and self.creds.settings) or {}).items():
            cursor.execute(f"set {name} = ?", [value])
        return cursor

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
        except (CallError, OutdatedError) as error:
            self.refusal = f"Nothing was changed. {error}"
        except (WarehouseError, OSError, duckdb.Error) as error:
            self.refusal = f"The warehouse cannot be {'used' if self.guard else 'opened'}: {error}"
            dbt_events.exit_for_attention()
        self.held.close()
        raise DbtRuntimeError(self.refusal)


def land_new_files(session: DuckDBPyConnection) -> pa.Table:
    """Returns the run, as a table of one row."""
    request = _request()
    # dbt holds a transaction open on the session; a cursor of it can commit file by file.
    with session.cursor() as connection:
        try:
            run = land(connection, _project(connection), request, get_invocation_id(), _say, Plugin.keeping)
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
    return Request("rebuild") if Plugin.is_dev else Request.from_environment() or Request()


def _dbt_files() -> list[Path]:
    """Those that may quote a value, and that dbt may have begun before it loads the plugin."""
    flags = get_flags()
    target = Path(flags.PROJECT_DIR, getattr(flags, "TARGET_PATH", None) or "target")
    return [*Path(flags.LOG_PATH).glob("dbt.log*"), target / "manifest.json", target / "run_results.json"]
