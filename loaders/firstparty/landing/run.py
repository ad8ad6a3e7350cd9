"""One run of the loaders."""

import shutil
from collections.abc import Callable, Collection
from pathlib import Path

from duckdb import DuckDBPyConnection

from firstparty.config.project import Project
from firstparty.landing import raw
from firstparty.landing.feed import FeedLanding


def land(
    connection: DuckDBPyConnection,
    project: Project,
    chosen_feeds: Collection[str],
    invocation_id: str,
    say: Callable[[str], None],
) -> raw.Run:
    """Lands the new files of the chosen feeds, or of all. `connection` must not be inside a transaction."""
    feeds = project.feeds_to_land(chosen_feeds)
    run = raw.start_run(connection, project, invocation_id)

    # Files are unpacked beside the warehouse, because the system's temporary folder may be held in memory.
    [(warehouse,)] = connection.execute(
        "select path from duckdb_databases() where database_name = current_database()"
    ).fetchall()
    scratch = Path(f"{warehouse}.landing")
    scratch.mkdir(exist_ok=True)
    try:
        for name, feed in feeds.items():
            FeedLanding(connection, run, name, feed, scratch, say).land(project.folder)
    finally:
        shutil.rmtree(scratch)
    return run
