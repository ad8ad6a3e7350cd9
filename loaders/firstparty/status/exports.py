"""How the exports stand. It is apart from the feeds' status, on which they wait."""

import shlex
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from firstparty.config.exports import read_exports
from firstparty.errors import ConfigError
from firstparty.status.reading import of_no_feed
from firstparty.warehouse.sql import fetch, has_table

LATEST = """
    select *, max(exported_at) filter (where status = 'sent') over (partition by lower(export)) as last_sent_at
    from raw.export_runs
    qualify row_number() over (partition by lower(export) order by exported_at desc) = 1
"""
NEVER_TRIED = dict.fromkeys(["exported_at", "last_sent_at", "message", "rows_added", "rows_changed", "rows_removed"])


def add_exports(status: dict[str, Any], connection: DuckDBPyConnection, folder: Path) -> None:
    """The last try of each declared export. One that was held or failed needs attention until it is sent."""
    try:
        names = [*read_exports(folder)]
    except ConfigError:  # Its words may quote the file, which a report should not.
        names = []
        message = "exports.yml has a mistake, so no export can be sent. To see it: `firstparty export --dry-run`."
        status["needs_attention"].append(of_no_feed("broken_exports", message))
    tries = fetch(connection, LATEST) if has_table(connection, "raw", "export_runs") else []
    latest = {one["export"].lower(): one for one in tries}
    status["exports"] = [latest.get(name.lower(), NEVER_TRIED | {"status": "new"}) | {"export": name} for name in names]
    for one in status["exports"]:
        if one["status"] in ("held", "failed"):
            command = f"`firstparty export {shlex.quote(one['export'])}"
            message = f"The export {one['export']} {'was held' if one['status'] == 'held' else 'failed'}. "
            message += one["message"] + f" To try again: {command}`." * (command not in one["message"])
            status["needs_attention"].append(of_no_feed(f"{one['status']}_export", message))
