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
    is_whole, retired = all(one.state != "behind" for one in nodes), _retired(window, nodes)
    if is_whole:
        _drop(window, [one for one in retired if _is_derived(one)])
    _take_files(window, outcome)
    if is_whole and compacting.ends_this_build(connection, command):
        # The commit deletes every file that is replaced. Nothing replaces the result of a model that is gone.
        _drop(window, retired)
        compacting.mark_done(connection)
    _record(window, nodes, retired, outcome)
    queries = Queries(window, folder, {one.name: one.relation for one in nodes if one.relation})
    return queries.store(outcome.views, outcome.timely or []) and outcome.timely is not None


def _retired(window: Window, nodes: list[Built]) -> list[Built]:
    """The tables of models that are gone, or have moved. A folder that is not on record is somebody else's."""
    in_use = {None, *(one.relation for one in nodes)}
    earlier = [one for one in record.read_nodes(window.connection).values() if one.relation not in in_use]
    return [replace(one, unique_id=f"retired.{one.relation}", state="retired") for one in earlier]


def _is_derived(table: Built) -> bool:
    return str(table.relation).partition(".")[0] in DERIVED_SCHEMAS or table.folder == record.AUDIENCES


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
    landed = record.landed(window.connection)
    nodes = [replace(one, stamp=landed) if one.unique_id == LANDING else one for one in nodes]
    nodes += [one for one in retired if one.relation in window.tables.files]
    record.write(window.connection, nodes, {work: WorkKey(*key) for work, key in outcome.keys.items()})


def _drop(window: Window, tables: list[Built]) -> None:
    for name in (str(one.relation) for one in tables):
        window.tables.drop(name)
        window.hide(name)
