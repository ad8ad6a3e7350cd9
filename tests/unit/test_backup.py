"""`firstparty backup`, and the manual's steps for restoring."""

import os
import re
import subprocess

import duckdb
import pytest

from firstparty.warehouse import backup
from holding import held
from projects import CHECKOUT, call, users


@pytest.fixture
def warehouse(project, monkeypatch):
    monkeypatch.setenv("FIRSTPARTY_LOCK_WAIT", "0")
    monkeypatch.chdir(project.folder)
    project.declare(a=users("a"))
    project.put("a/1.csv", "id\n1\n")
    project.land()
    (project.folder / "backups").mkdir()
    return project.folder / "warehouse.duckdb"


def back_up(*arguments, status=0):
    return call("backup", *arguments, status=status).output


def rows(path, sql="select line from raw.lines order by line"):
    with duckdb.connect(path, read_only=True) as connection:
        return connection.execute(sql).fetchall()


def crash(warehouse, sql):
    with held(warehouse, sql):
        pass
    assert os.path.exists(f"{warehouse}.wal")


def restore(project, path, **options):
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (CHECKOUT / "docs/operations.md").read_text())
    [steps] = [block for block in blocks if "$BACKUP" in block]
    subprocess.run(["sh", "-c", steps], cwd=project.folder, env=os.environ | {"BACKUP": path}, **options)


@pytest.mark.parametrize("mode", [0o600, 0o640])
def test_it_is_one_file_with_what_a_killed_run_left_and_as_private_as_the_warehouse(warehouse, mode):
    crash(warehouse, "create table late as select 7")
    warehouse.chmod(mode)
    back_up("backups/ana's copy.duckdb")
    [copy] = (warehouse.parent / "backups").iterdir()
    assert (rows(copy), rows(copy, "from late"), copy.stat().st_mode & 0o777) == ([("1",)], [(7,)], mode)


def test_it_waits_for_a_writer_and_not_for_a_reader(warehouse, monkeypatch):
    with held(warehouse):
        back_up("backups/1")
    with held(warehouse, "create table late as select 7") as run:
        assert f"(PID {run.pid})" in back_up("backups/2", status=1)
        monkeypatch.setenv("FIRSTPARTY_LOCK_WAIT", "60")
        backup.back_up(warehouse, warehouse.parent / "backups/3", False, lambda _: run.kill())
    assert (sorted(os.listdir("backups")), rows("backups/3", "from late")) == (["1", "3"], [(7,)])


def test_it_replaces_only_an_earlier_backup_and_only_if_told(project, warehouse):
    back_up("backups/b")
    crash(project.folder / "backups/b", "drop view raw.lines")
    project.put("a/2.csv", "id\n2\n")
    project.land()
    assert "add --replace" in back_up("backups/b", status=2)
    back_up("backups/b", "--replace")
    assert rows("backups/b") == [("1",), ("2",)]

    os.symlink(warehouse, "link")
    os.link(warehouse, "twin")
    before = warehouse.read_bytes()
    for path in ["warehouse.duckdb", "link", "twin", "warehouse.duckdb.wal", "warehouse.duckdb.kept/b"]:
        assert "is the warehouse, or belongs to it" in back_up(path, "--replace", status=2)
    assert "is no earlier backup" in back_up("feeds.yml", "--replace", status=2)
    duckdb.connect(project.folder / "analytics.duckdb").close()
    assert "is no earlier backup" in back_up("analytics.duckdb", "--replace", status=2)
    assert "is not a file" in back_up("backups", "--replace", status=2)
    assert "is not a file" in back_up("nowhere/", status=2)
    assert "the schema of that name" in back_up("raw.duckdb", status=2)
    assert "is not a folder" in back_up("nowhere/b", status=2)
    assert "does not work on the target spark" in back_up("b", "--target", "spark", status=2)
    assert warehouse.read_bytes() == before


def test_a_full_disk_leaves_the_earlier_backup_and_nothing_else(warehouse, monkeypatch):
    def fill(_, draft, say):
        draft.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    back_up("backups/b")
    monkeypatch.setattr(backup, "copy_warehouse", fill)
    assert "No space left" in back_up("backups/b", "--replace", status=1)
    assert (os.listdir("backups"), rows("backups/b")) == (["b"], [("1",)])


@pytest.mark.parametrize("has_run_since", [False, True])
def test_the_manuals_steps_restore_it_after_a_crash(project, warehouse, has_run_since):
    back_up("backups/b")
    project.put("a/2.csv", "id\n2\n")
    if has_run_since:
        project.land()
    crash(warehouse, "delete from raw.files")
    restore(project, "mistyped", capture_output=True)
    assert rows(warehouse, "from raw.files") == []
    restore(project, "backups/b", check=True)
    assert (project.land(), rows(warehouse)) == (["a: 2.csv landed, 1 line"], [("1",), ("2",)])


def test_the_only_copies_of_a_mailboxs_files_are_backed_up_and_restored(project, warehouse, servers, tmp_path):
    def declare(**settings):
        project.declare(a=users("", sources=[server.source(f"{tmp_path.name}/")], **settings))

    server = servers("ftp_mailbox")
    declare(encoding="utf-8")
    server.write(f"{tmp_path.name}/2.csv", b"id\n\xe92\n")
    project.land()
    assert "and 1 kept download" in back_up("backups/b")
    assert (project.folder / "backups/b.kept").stat().st_mode & 0o007 == 0
    declare(encoding="latin-1")
    project.land()
    declare(encoding="utf-8")
    server.write(f"{tmp_path.name}/3.csv", b"id\n\xe93\n")
    project.land()

    restore(project, "backups/b", check=True)
    declare(encoding="latin-1")
    project.land()
    assert rows(warehouse) == [("1",), ("é2",), ("é3",)]
    back_up("backups/b", "--replace")
    assert [*project.folder.glob("backups/b.kept/*/*")] == []
