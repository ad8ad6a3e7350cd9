import os
import subprocess
import sys

import duckdb
import pytest

from firstparty.errors import ConfigError
from firstparty.file_modes import as_private_as, replace_file
from firstparty.lake.lake import Lake
from firstparty.lake.locking import locked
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


@pytest.fixture
def usual_umask():
    earlier = os.umask(0o022)
    yield
    assert os.umask(earlier) == 0o022


def mode_of(path):
    return path.stat().st_mode & 0o777


def test_plain_dbt_makes_the_warehouse_its_copy_and_its_log_for_the_owner_alone(project, usual_umask):
    project.command("dbt", "seed", "--select", "id_types", "--write-json")
    project.command("dbt", "seed", "--select", "id_types", "--target", "dev")
    names = ["warehouse.duckdb", "dev_copy.duckdb", "logs/dbt.log", "target/run_results.json"]
    assert {name: mode_of(project.folder / name) for name in names} == dict.fromkeys(names, 0o600)


@pytest.mark.parametrize(("given", "following"), [(0o600, 0o600), (0o660, 0o640), (0o644, 0o640)])
def test_new_files_are_open_to_the_group_only_if_the_warehouse_is(tmp_path, usual_umask, given, following):
    warehouse, log, report = tmp_path / "warehouse.duckdb", tmp_path / "dbt.log", tmp_path / "report.html"
    log.touch()
    warehouse.touch()
    warehouse.chmod(given)
    with as_private_as(warehouse, begun=[log]):
        replace_file(report, b"new")
    assert [*map(mode_of, [warehouse, log, report])] == [given, following, following]


def test_a_rewritten_file_keeps_its_mode_and_one_set_aside_gets_its_originals(tmp_path, usual_umask):
    path, aside = tmp_path / "feeds.yml", tmp_path / "feeds.yml.edited"
    path.touch(0o604)
    replace_file(path, b"new")
    replace_file(aside, b"old", like=path)
    assert {one.read_bytes(): mode_of(one) for one in tmp_path.iterdir()} == {b"new": 0o604, b"old": 0o604}


def test_a_new_lake_is_its_owners_alone(tmp_path, usual_umask):
    lake = Lake(str(tmp_path / "lake"))
    with locked(lake, print):
        lake.replace_text("_commit", "0")
    assert (mode_of(tmp_path / "lake"), mode_of(tmp_path / "lake/_commit")) == (0o700, 0o600)
