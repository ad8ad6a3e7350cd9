"""Takes what Spark has built into the lake's next commit, or into a dry run's window."""

from dataclasses import replace
from pathlib import Path

import duckdb

from firstparty.building import record
from firstparty.building.graph import LANDING
from firstparty.building.guard import WORKING_SCHEMAS
from firstparty.building.plan import WorkKey
from firstparty.building.record import Built
from firstparty.lake.handover import Outcome
from firstparty.lake.readers import Queries
from firstparty.lake.tables import ROWS_PER_GROUP
from firstparty.lake.window import Window
from firstparty.summary.comparing import EARLIER_RESULTS, compared
from firstparty.warehouse import compacting
from firstparty.warehouse.sql import own_tables, quoted_relation

DERIVED_SCHEMAS = (*WORKING_SCHEMAS, "processors", "exports", "seeds")


def stage_seeds(window: Window, database: Path) -> None:
    with duckdb.connect(database, read_only=True) as seeds:
        for name in (name for name in own_tables(seeds) if not name.startswith("builds.")):
            window.tables.write(name, seeds.sql(f"from {quoted_relation(name)}").to_arrow_reader(ROWS_PER_GROUP))


def stage_earlier_results(window: Window) -> None:
    """For a dry run, which is never committed."""
    files = window.tables.files
    for name, table in ({name: f"main.{name}" for name in EARLIER_RESULTS} | compared(window.connection)).items():
        if table in window.readable:
            files[f"earlier.{name}"] = files[table]
        elif name in EARLIER_RESULTS:
            window.connection.execute(f"create or replace temporary table unbuilt ({EARLIER_RESULTS[name][1]})")
            window.stage(f"earlier.{name}", "from unbuilt")


def take(window: Window, folder: Path, outcome: Outcome, command: str) -> bool:
    """Returns whether the models that read the time can be checked without Spark."""
    connection = window.connection
    nodes = [Built(**node) for node in outcome.nodes]  # type: ignore[arg-type]
    is_whole, earlier = all(one.state != "behind" for one in nodes), record.read_nodes(connection)
    in_use = {one.relation for one in nodes}
    retired = [replace(one, state="retired") for one in earlier.values() if one.relation and one.relation not in in_use]
    if is_whole:
        audiences = {one.relation for one in retired if one.folder == record.AUDIENCES}
        _drop_unused(window, in_use, set(DERIVED_SCHEMAS), audiences)
    _take_files(window, outcome)
    if is_whole and compacting.ends_this_build(connection, command):
        # The commit deletes every file that is replaced. Nothing replaces the result of a model that is gone.
        schemas = {str(one.relation).partition(".")[0] for one in nodes if one.relation}
        _drop_unused(window, in_use, schemas, {one.relation for one in retired})
        compacting.mark_done(connection)
    _record(window, nodes, retired, outcome)
    queries = Queries(window, folder, {one.name: one.relation for one in nodes if one.relation})
    return queries.store(outcome.views, outcome.timely or []) and outcome.timely is not None


def _take_files(window: Window, outcome: Outcome) -> None:
    for name, paths in outcome.files.items():
        window.tables.files[name] = paths
        if not paths:
            window.tables.drop(name)
    for name in outcome.emptied:
        window.tables.empty(name)
    window.load(name for name in own_tables(window.connection) if name in outcome.files)
    window.show_lines()
    window.show_results()


def _record(window: Window, nodes: list[Built], retired: list[Built], outcome: Outcome) -> None:
    """A model that is gone stays on record while it has files."""
    landed, present = record.landed(window.connection), {one.unique_id for one in nodes}
    nodes = [replace(one, stamp=landed) if one.unique_id == LANDING else one for one in nodes]
    nodes += [one for one in retired if one.relation in window.tables.files and one.unique_id not in present]
    record.write(window.connection, nodes, {work: WorkKey(*key) for work, key in outcome.keys.items()})


def _drop_unused(window: Window, in_use: set[str | None], schemas: set[str], others: set[str | None]) -> None:
    for name in {*window.tables.folders} - in_use:
        if name.partition(".")[0] in schemas or name in others:
            window.tables.drop(name)
            window.hide(name)
