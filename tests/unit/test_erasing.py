"""The parts of an erasure that need no build. The whole is in e2e/test_privacy.py."""

import errno
import os

import duckdb
import pytest

from firstparty.errors import WarehouseError
from firstparty.people.finding import Id, erased_at
from firstparty.people.scanning import Finding, scan
from firstparty.warehouse import compacting, scratch

SECRET = "a-line-that-was-blanked"


@pytest.fixture
def warehouse(project):
    """With a blanked line in its blocks, and an erasure on record."""
    project.land(command="erase", id_type="email", id_value="ana@example.com")
    with duckdb.connect(project.folder / "warehouse.duckdb") as connection:
        connection.execute("set force_compression = 'uncompressed'")
        connection.execute("insert into raw.lines select 1, range, ?, null from range(20000)", [SECRET])
        connection.execute("checkpoint; update raw.lines set line = ''; checkpoint")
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
        assert erased_at(original, Id("email", "ana@example.com").as_hem())
        assert connection.table("raw.erased_ids").fetchall() == original.table("raw.erased_ids").fetchall()
        assert connection.table("raw.lines").fetchall() == []


@pytest.mark.parametrize(
    ("cell", "finding"),
    [
        ("to O'Neil@example.com.", Finding(1, 1)),
        (["x", "o'neil@example.com"], Finding(1, 1)),
        (r"cc:\no'neil%40example.com", Finding(1, 1)),
        (Id("visitor_id", "7").key, Finding(1, 1)),
        ("seat C(1)-77", Finding(0, 1)),
        ("jo'neil@example.com o'neil@example.com.au C(1)-778 7", Finding(0, 0)),
    ],
)
def test_the_search_finds_whole_ids_in_any_table(cell, finding):
    ids = [Id("email", "o'neil@example.com"), Id("customer_id", "C(1)-77"), Id("visitor_id", "7")]
    with duckdb.connect() as connection:
        connection.execute('create table "my ""own""" as select null as empty, ? as cell', [cell])
        assert scan(connection, ids) == {'main.my "own"': finding}
