"""What a dry run adds to its summary while its tables are still there: what the exports would send, and the report."""

from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from firstparty.config.exports import read_exports
from firstparty.errors import ConfigError
from firstparty.exporting.run import run_exports
from firstparty.exporting.sending import Wishes
from firstparty.report import DRY_RUN_REPORT
from firstparty.report.writing import write_report
from firstparty.request import Request


def add_outlook(
    connection: DuckDBPyConnection, folder: Path, request: Request, summary: dict[str, Any], target: str = "local"
) -> dict[str, Any]:
    if not summary["is_dry_run"]:
        return summary
    summary = summary | _exports(connection, folder, request.command)
    path = Path(request.report or folder / DRY_RUN_REPORT)
    try:
        write_report(connection, folder, path, summary, target)
    except (OSError, ConfigError, duckdb.Error) as error:
        return summary | {"report": None, "report_error": str(error)}
    return summary | {"report": str(path), "report_error": None}


def _exports(connection: DuckDBPyConnection, folder: Path, command: str) -> dict[str, Any]:
    try:
        exports = read_exports(folder) if command == "run" else {}
        outcomes = run_exports(connection, folder, exports, Wishes(is_dry=True)) if exports else []
    except ConfigError as error:
        return {"exports": [], "exports_error": str(error)}
    return {"exports": [*map(vars, outcomes)], "exports_error": None}
