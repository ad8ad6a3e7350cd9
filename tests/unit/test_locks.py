"""An analyst's client has the warehouse open."""

import os

import psutil
import pytest

from firstparty.cli import watcher
from firstparty.clock import utc_now
from firstparty.errors import WarehouseError
from firstparty.warehouse import opening
from firstparty.warehouse.holders import holder_in
from holding import held
from projects import users


@pytest.mark.parametrize(("sql", "ending"), [("", ", which has it open to read."), ("select 1", ".")])
def test_the_holder_is_named_while_waiting_and_when_giving_up(project, monkeypatch, sql, ending):
    monkeypatch.setenv("FIRSTPARTY_LOCK_WAIT", "0.1")
    project.land()
    said, warehouse = [], project.folder / "warehouse.duckdb"
    with held(warehouse, sql) as holder, pytest.raises(WarehouseError) as refusal:
        opening.connect(warehouse, said.append)
    name = f" client.py (PID {holder.pid}) of the user {psutil.Process().username()}{ending}"
    assert [name in text and "hush" not in text for text in [*said, str(refusal.value)]] == [True, True]


def test_holders_that_cannot_be_looked_up():
    locked = 'Could not set lock on file "w": Conflicting lock is held in '
    assert holder_in(f"{locked}PID 0. See also") == "another process"
    assert holder_in(f"{locked}/opt/a b/java (PID 99999999) by user ana.") == "/opt/a b/java (PID 99999999)"
    assert f"(PID {os.getpid()}) of the user" in holder_in(f"{locked}PID {os.getpid()}.")
    assert holder_in("Permission denied") is None


@pytest.mark.parametrize("sql", ["select 1", pytest.param("", marks=pytest.mark.slow)])
def test_watch_makes_up_for_a_scheduled_run_that_was_locked_out(project, monkeypatch, capsys, sql):
    monkeypatch.setenv("FIRSTPARTY_LOCK_WAIT", "0")
    monkeypatch.chdir(project.folder)
    project.declare(a=users("a", schedule="0 0 29 2 *"))
    project.put("a/1.csv", "id\n1\n")
    project.land(command="rebuild", status="completed")
    watching, runs = watcher.Watcher(project.folder, 600, renames=False), []
    watching._follow_edits()
    watching.timetable.due_at["a"] = utc_now()
    with held(project.folder / "warehouse.duckdb", sql) as holder:
        watching.step()
    said = capsys.readouterr().err
    assert "The run is put off." in said and f"(PID {holder.pid})" in said

    monkeypatch.setattr(watcher, "carry_out", lambda _, request, **__: runs.append(request.feeds))
    watching.step()
    assert runs == []
    for _ in range(2):
        watching.catches_up_at = utc_now()
        watching.step()
    assert runs == [["a"]]
