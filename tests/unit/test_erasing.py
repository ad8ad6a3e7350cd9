"""The parts of an erasure that need no build. The whole is in e2e/test_privacy.py."""

import errno
import os

import duckdb
import pytest

from firstparty.errors import WarehouseError
from firstparty.people.finding import Id
from firstparty.people.scanning import Finding, scan
from firstparty.warehouse import compacting, scratch
from projects import md5

SECRET = "a-line-that-was-blanked"


def an_id(id_type, id_value, is_unmistakable, is_distinctive):
    return Id(id_type, id_value, md5(id_type, id_value), None, False, None, None, is_unmistakable, is_distinctive)


@pytest.fixture
def warehouse(project):
    """With a blanked line in its blocks, and an erasure on record."""
    project.record_erasure("email", "ana@example.com")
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
