import subprocess
import sys

import duckdb
import pytest

from firstparty.errors import ConfigError
from firstparty.warehouse import opening, raw_format, scratch
from projects import users

HOLD_THE_LOCK = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); input()"


def test_a_command_waits_for_the_lock_and_goes_on_once_it_is_free(tmp_path):
    def let_go(message):
        said.append(message)
        holder.communicate(b"\n")

    path, said = tmp_path / "warehouse.duckdb", []
    command = [sys.executable, "-c", HOLD_THE_LOCK, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        opening.connect(path, let_go).close()
    [message] = said
    assert f"(PID {holder.pid})" in message
    assert "Waiting up to 60 s" in message


def test_the_wait_must_be_a_number(tmp_path, monkeypatch):
    monkeypatch.setenv("FIRSTPARTY_LOCK_WAIT", "1m")
    with pytest.raises(ConfigError, match="'1m' is not a number of seconds"):
        opening.connect(tmp_path / "warehouse.duckdb", print)


@pytest.mark.parametrize("command", [("firstparty", "run"), ("firstparty", "query", "select 1"), ("dbt", "build")])
def test_a_warehouse_of_a_newer_format_is_refused_and_left_alone(project, command):
    project.declare(a=users("a"))
    project.land()
    with duckdb.connect(project.folder / "warehouse.duckdb") as connection:
        connection.execute("update raw.format set version = version + 1")
    before = (project.folder / "warehouse.duckdb").read_bytes()
    done = project.command(*command, status=2)
    assert f"format {raw_format.LATEST + 1}, which is newer" in done.stdout + done.stderr
    assert (project.folder / "warehouse.duckdb").read_bytes() == before


def test_the_copy_of_a_killed_dry_run_is_removed_and_that_of_a_live_one_is_not(tmp_path):
    warehouse = tmp_path / "warehouse.duckdb"
    (tmp_path / "warehouse.duckdb.dry_run_killed").mkdir()
    with scratch.scratch_folder(warehouse) as live:
        scratch.remove_abandoned(warehouse)
        assert [*tmp_path.iterdir()] == [live]
    assert [*tmp_path.iterdir()] == []
