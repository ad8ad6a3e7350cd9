"""What a lake takes from a build, drops, and shows to its readers. Arrow stands in for Spark."""

from dataclasses import asdict

import duckdb
import pyarrow as pa
import pytest

from firstparty.building.record import Built
from firstparty.config.project import load_project
from firstparty.lake import results
from firstparty.lake.handover import Outcome
from firstparty.lake.lake import Lake
from firstparty.lake.landing import lake_run
from firstparty.lake.tables import Tables
from firstparty.lake.window import open_lake, window_on
from firstparty.landing import raw
from firstparty.request import Request
from projects import Project, users

ROWS = pa.table({"value": [1]})


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Project(tmp_path / "shop")
    project.declare(crm=users("crm"))
    project.put("crm/a.csv", "id\nA\n")
    project.land(status="completed")
    monkeypatch.setenv("FIRSTPARTY_LAKE", str(tmp_path / "lake"))
    return project


def build(project, erases=False, **relations):
    """Of models that have these tables. Returns the lake's tables, but for its ledger."""
    with window_on(Lake.named(), project.folder, print) as window, lake_run(window) as run:
        landed = run.land(load_project(project.folder), Request(), print)
        if erases:
            row = {"run_id": landed.run_id, "cause": "request", "line_count": 0, "is_compacted": False}
            raw.insert(window.connection, "erasures", **row)
        for relation in relations.values():
            window.tables.write(relation, ROWS)
        nodes = [asdict(Built(f"model.{name}", name, "current", relation=one)) for name, one in relations.items()]
        results.take(window, project.folder, Outcome({}, [], {}, nodes, [], None, {}, False), "run")
        run.end("completed")
    return sorted(name for name in Tables(Lake.named()).folders if not name.startswith(("raw.", "builds.")))


def test_only_the_tables_of_removed_and_moved_models_are_dropped(project):
    build(project, kept="main.kept", removed="main.removed", moved="crm.moved", rule="rules.rule")
    tables = Tables(Lake.named())
    for name in (theirs := ["main.theirs", "staging.theirs"]):
        tables.write(name, ROWS)
    tables.commit()

    left = {"kept": "main.kept", "moved": "main.moved"}
    for _ in range(2):
        assert build(project, **left) == ["crm.moved", "main.kept", "main.moved", "main.removed", *theirs]
    assert build(project, erases=True, **left) == ["main.kept", "main.moved", *theirs]


def test_sent_rows_keep_their_types(project):
    sql = """select '{"a": 1}'::json as "a b", interval '1 month 2 microseconds' as wait, ['"x,y"'::json] as many"""
    with duckdb.connect(project.folder / "warehouse.duckdb") as connection:
        connection.execute(f"create schema if not exists sent_rows; create table sent_rows.people as {sql}")
    project.call("carry-over")
    with window_on(Lake.named(), project.folder, print) as window:
        window.load(["sent_rows.people"])
        found, wanted = window.connection.table("sent_rows.people"), duckdb.sql(sql)
        assert (found.types, found.fetchall()) == (wanted.types, wanted.fetchall())


def test_a_reader_goes_on_after_an_error(project):
    """As a dry run of several exports does."""
    project.call("carry-over")
    with open_lake(project.folder, print) as connection:
        with pytest.raises(duckdb.Error):
            connection.execute("select error(line) from raw.lines").fetchall()
        assert connection.execute("select line from raw.lines").fetchall() == [("A",)]
