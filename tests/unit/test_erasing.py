"""The parts of an erasure that need no build. The whole is in e2e/test_privacy.py."""

import errno
import os

import duckdb
import pytest

from firstparty.config.project import load_project
from firstparty.errors import WarehouseError
from firstparty.people.finding import Id
from firstparty.people.scanning import Finding, scan
from firstparty.people.traces import clear_traces
from firstparty.warehouse import compacting, scratch
from projects import md5, users

SECRET = "a-line-that-was-blanked"


def an_id(id_type, id_value, is_unmistakable, is_distinctive):
    key = md5(id_type, id_value)
    return Id(id_type, id_value, key, None, False, None, None, is_unmistakable, is_distinctive, False, None, None)


@pytest.fixture
def warehouse(project):
    """With a blanked line in its blocks, and an erasure on record."""
    project.record_erasure("email", "ana@example.com")
    with duckdb.connect(project.folder / "warehouse.duckdb") as connection:
        connection.execute("set force_compression = 'uncompressed'")
        connection.execute("insert into raw.own_lines select 1, range, ?, null from range(20000)", [SECRET])
        connection.execute("checkpoint; update raw.own_lines set line = ''; checkpoint")
    return project.folder / "warehouse.duckdb"


def test_the_file_that_is_written_anew_has_none_of_the_old_rows(warehouse):
    assert SECRET.encode() in warehouse.read_bytes()
    with duckdb.connect(warehouse) as connection:
        compacting.compact(connection)
    assert SECRET.encode() not in warehouse.read_bytes()
    with duckdb.connect(warehouse) as connection:
        assert not compacting.is_due(connection)
        assert connection.sql("select count(*) from raw.lines").fetchall() == [(20000,)]


def test_a_copy_that_fails_leaves_the_warehouse_whole_and_is_still_due(warehouse, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(os, "replace", fail)
    with duckdb.connect(warehouse) as connection, pytest.raises(WarehouseError, match="No space left"):
        compacting.compact(connection)
    with duckdb.connect(warehouse) as connection:
        assert compacting.is_due(connection)
    assert [path.name for path in warehouse.parent.glob("warehouse*")] == [warehouse.name]


def test_a_dry_run_from_nothing_knows_who_was_erased_and_no_line(warehouse):
    copy = warehouse.with_name("copy.duckdb")
    scratch.copy_erased_ids(warehouse, copy, print)
    with duckdb.connect(warehouse) as original, duckdb.connect(copy) as connection:
        assert original.table("raw.erased_ids").fetchall()
        assert connection.table("raw.erased_ids").fetchall() == original.table("raw.erased_ids").fetchall()
        assert connection.table("raw.lines").fetchall() == []


@pytest.mark.parametrize(
    ("cell", "finding"),
    [
        ("to O'Neil@example.com.", Finding(1, 1)),
        (["x", "o'neil@example.com"], Finding(1, 1)),
        (r"cc:\no'neil%40example.com", Finding(1, 1)),
        (md5("visitor_id", "7"), Finding(1, 1)),
        ("seat C(1)-77", Finding(0, 1)),
        ("jo'neil@example.com o'neil@example.com.au C(1)-778 7", Finding(0, 0)),
    ],
)
def test_the_search_finds_whole_ids_in_any_table(cell, finding):
    ids = [an_id("email", "o'neil@example.com", True, True), an_id("customer_id", "C(1)-77", False, True)]
    ids += [an_id("visitor_id", "7", False, False)]
    with duckdb.connect() as connection:
        connection.execute('create table "my ""own""" as select null as empty, ? as cell', [cell])
        assert scan(connection, ids) == {'main.my "own"': finding}


def test_the_search_takes_more_ids_than_a_pattern_holds():
    ids = [an_id("visitor_id", f"Visitor-{number}", False, True) for number in range(20_000)]
    with duckdb.connect() as connection:
        cells = ["by visitor-19999.", "Visitor-0", "Visitor-20000", str(ids[-1].id_key)]
        connection.execute("create table notes as select unnest(?) as cell", [cells])
        assert scan(connection, ids) == {"main.notes": Finding(1, 3)}


def left_after_clearing(project, *names):
    for name in names:
        (project.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (project.folder / name).write_text(SECRET)
    assert clear_traces(load_project(project.folder, set()), project.folder / "warehouse.duckdb") == []
    return [name for name in names if (path := project.folder / name).exists() and path.read_text()]


def test_the_logs_and_all_that_dbt_wrote_are_cleared_also_where_the_settings_put_them(project, monkeypatch):
    monkeypatch.setenv("DBT_LOG_PATH", str(project.folder / "var"))
    project.edit("dbt_project.yml", "test-paths:", "target-path: out\ntest-paths:")
    names = ["logs/dbt.log", "logs/dbt.log.2", "logs/cron.log", "target/dry_run/run_results.json", "target/mine.html"]
    names += ["var/dbt.log", "var/dbt.log.1", "out/run_results.json", "out/compiled/firstparty/models/a.sql"]
    others = ["var/mail.log", "out/notes.txt", "target/partial_parse.msgpack"]
    assert left_after_clearing(project, *names, *others) == others


def test_a_source_in_the_folder_of_the_logs_is_not_cleared(project):
    project.declare(visits=users("visits", sources=["logs/web/"]))
    assert left_after_clearing(project, "logs/dbt.log", "logs/web/1.csv") == ["logs/web/1.csv"]
