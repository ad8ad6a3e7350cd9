"""Landing in a lake, and the commands around it, without Spark itself."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import fs

from firstparty.cli import main
from firstparty.cli.targets import ON_SPARK
from firstparty.config.project import load_project
from firstparty.errors import WarehouseError
from firstparty.lake import landing
from firstparty.lake.lake import Lake
from firstparty.lake.locking import locked
from firstparty.lake.tables import Tables
from firstparty.lake.window import open_lake, window_on
from firstparty.people.traces import clear_traces
from firstparty.request import Request
from firstparty.warehouse import raw_format
from projects import Killed, Project, users

LINES = "select source_file, line from raw.lines join raw.parts using (part_id) join raw.files using (file_id)"


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Project(tmp_path / "shop")
    project.declare(crm=users("crm"))
    project.put("crm/a.csv", "id\nA\n")
    monkeypatch.setenv("FIRSTPARTY_LAKE", str(tmp_path / "ana's lake"))
    monkeypatch.setenv("FIRSTPARTY_LOCK_WAIT", "0")
    return project


@pytest.fixture(params=["folder", pytest.param("bucket", marks=pytest.mark.slow)])
def lake(request, project, servers, monkeypatch, tmp_path):
    if request.param == "bucket":
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{servers('s3').port}")
        monkeypatch.setenv("FIRSTPARTY_LAKE", f"s3://drop/lakes/{tmp_path.name}")
    return Lake.named()


def call(project, *arguments, status=0):
    return " ".join(project.call(*arguments, status=status).output.split())


def rows(project, sql):
    return sorted(tuple(row.values()) for row in json.loads(call(project, "query", "--target=spark", "--json", sql)))


def land(project, lake, is_dry=False, **request):
    with window_on(lake, project.folder, print) as window, landing.lake_run(window, is_dry) as run:
        run.land(load_project(project.folder), Request(**request), print)
        run.end("completed")


def files_in(lake):
    entries = lake.files.get_file_info(fs.FileSelector("", recursive=True, allow_not_found=True))
    return {one.path: lake.read_text(one.path) for one in entries if one.is_file and one.path != "_lock"}


def write_result(lake, folder, value, is_whole=True):
    lake.files.create_dir(folder)
    pq.write_table(pa.table({"value": [value]}), f"{folder}/{value}.parquet", filesystem=lake.files)
    if is_whole:
        lake.replace_text(f"{folder}/_SUCCESS", "")


def test_each_file_lands_once(project, lake):
    land(project, lake)
    project.put("crm/b.csv", "id\nB\n")
    land(project, lake)
    land(project, lake, command="retract", feeds=["crm"], name="a.csv")
    assert rows(project, LINES) == [("a.csv", "A"), ("b.csv", "B")]
    assert rows(project, "select file_id, action from raw.decisions") == [(1, "retract")]
    assert rows(project, "select status from raw.runs") == [("completed",)] * 3
    assert (lake.names_in(""), len(lake.names_in("raw/files"))) == (["raw"], 1)


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_run_that_dies_at_a_commit_stores_whole_files_and_the_next_goes_on(project, lake, monkeypatch, is_committed):
    def die(self, path, text):
        if is_committed:
            replace_text(self, path, text)
        raise Killed

    land(project, lake)
    project.put("crm/b.csv", "id\nB\n")
    project.put("crm/c.csv", "id\nC\n")
    replace_text = Lake.replace_text
    with monkeypatch.context() as dying, suppress(Killed):
        dying.setattr(landing, "SECONDS_BETWEEN_COMMITS", 0)
        dying.setattr(Lake, "replace_text", die)
        land(project, lake)
    stored = rows(project, LINES)
    assert (len(stored) > 1) == is_committed
    assert rows(project, "select count(*) from raw.lines") == rows(project, "select count(*) from raw.files")

    land(project, lake)
    assert rows(project, LINES) == [("a.csv", "A"), ("b.csv", "B"), ("c.csv", "C")]
    assert (
        rows(project, "select run_id, status from raw.runs where status <> 'completed'")
        == [(2, "failed")] * is_committed
    )


def test_a_text_that_deliveries_repeat_is_stored_once(project, lake, monkeypatch):
    monkeypatch.setattr(landing, "SECONDS_BETWEEN_COMMITS", 0)
    project.declare(crm=users("crm", mode="snapshot"))
    land(project, lake)
    project.put("crm/b.csv", "id\nA\nB\n")
    project.put("crm/c.csv", "id\nB\nC\nA\n")
    land(project, lake)
    assert rows(project, "select text_id, line from raw.texts") == [(1, "A"), (2, "B"), (3, "C")]
    assert [name[0] + line for name, line in rows(project, LINES)] == ["aA", "bA", "bB", "cA", "cB", "cC"]


@pytest.mark.parametrize("step", ["move", "remove"])
def test_a_commit_that_breaks_off_at_any_file_is_finished_by_the_next_command(project, monkeypatch, step):
    class Dying:
        def __init__(self, inner, name, calls):
            self.inner, self.name, self.calls = inner, name, calls

        def __getattr__(self, name):
            return self if name == self.name else getattr(self.inner, name)

        def __call__(self, *paths):
            if paths[0] != "_changes.new" and not next(self.calls):
                raise Killed
            return getattr(self.inner, self.name)(*paths)

    monkeypatch.setattr(os, "sync", lambda: None)
    land(project, lake := Lake.named())
    for count in range(1, 100):
        tables = Tables(lake)
        for name in ("main.one", "main.other"):
            tables.write(name, pa.table({"value": [count]}))
            tables.write(name, pa.table({"value": [count]}), adds=True)
        files, name = lake.files, {"move": "move", "remove": "delete_file"}[step]
        with monkeypatch.context() as dying, suppress(Killed):
            dying.setattr(lake, "files", Dying(files, name, iter([*[True] * (count - 1), False])))
            tables.commit()
            break
        found = Tables(lake).files
        for name in ("main.one", "main.other"):
            assert pq.read_table(found[name], filesystem=files)["value"].to_pylist() == [count, count]
        assert len(lake.names_in("main/one", hidden=True)) == 3  # with _SUCCESS
    assert count > 1


def test_a_dry_run_and_a_failed_build_leave_the_results(project, lake):
    land(project, lake, is_dry=True)
    assert files_in(lake) == {}
    land(project, lake)
    write_result(lake, "main/built", "old")
    project.put("crm/b.csv", "id\nB\n")
    before = files_in(lake)
    land(project, lake, is_dry=True)
    assert files_in(lake) == before

    with window_on(lake, project.folder, print) as window, landing.lake_run(window) as run:
        run.land(load_project(project.folder), Request(), print)
        window.tables.write("main.built", pa.table({"value": ["new"]}))
    assert rows(project, "select value, count(*) from built, raw.lines group by all") == [("old", 2)]
    assert rows(project, "select status from raw.runs") == [("completed",), ("failed",)]


def test_a_dry_run_of_all_files_starts_from_only_the_erased_ids(project):
    project.land()
    project.record_erasure("customer_id", "B")
    call(project, "carry-over")
    before = files_in(lake := Lake.named())
    with window_on(lake, project.folder, print) as window:
        window.show_results()
        window.start_afresh()
        with landing.lake_run(window, is_dry=True) as run:
            run.land(load_project(project.folder), Request(), print)
            counts = [window.connection.table(f"raw.{name}").shape[0] for name in ("runs", "lines", "erased_ids")]
            assert counts == [1, 1, 1]
    assert files_in(lake) == before


def test_what_a_killed_command_left_goes_with_the_next(project, monkeypatch, tmp_path):
    monkeypatch.setenv("SPARK_LOCAL_DIRS", str(tmp_path / "disk"))
    land(project, lake := Lake.named())
    with window_on(lake, project.folder, print) as window:
        places = [window.scratch, *window.spill_folders, Path(lake.root, "work")]
    for place in [*places, tmp_path / "disk/of another job"]:
        place.mkdir(parents=True)
        (place / "rows").write_text("A")
    call(project, "status", "--target", "spark")
    assert [path.parent.name for path in tmp_path.rglob("rows")] == ["of another job"]


def test_a_lake_with_numbered_files_opens_whole(project, lake):
    """As versions up to 0.7 wrote it. A run was killed while it wrote commit 3."""
    project.land(status="completed")
    with duckdb.connect(project.folder / "warehouse.duckdb") as connection:
        written = {
            f"{table}/{number:09}": f"from raw.{table}" for table in raw_format.tables(connection) for number in (2, 3)
        }
        written = {name: sql for name, sql in written.items() if not name.startswith("own_lines")}
        written |= {"lines/000000001": "from raw.lines", "lines/000000003": "from raw.lines"}
        written |= {"files/000000001": "from raw.files limit 0", "files/000000003": "from raw.files limit 0"}
        for name, sql in written.items():
            lake.files.create_dir(f"raw/{name.partition('/')[0]}")
            pq.write_table(connection.sql(sql).to_arrow_table(), f"raw/{name}.parquet", filesystem=lake.files)
    lake.replace_text("_commit", "2")
    assert rows(project, LINES) == [("a.csv", "A")]
    project.put("crm/b.csv", "id\nB\n")
    land(project, lake)
    assert rows(project, LINES) == [("a.csv", "A"), ("b.csv", "B")]
    assert "lines" not in lake.names_in("raw")


def test_a_backup_that_has_gathered_old_files_opens_as_the_last_one(project, monkeypatch, tmp_path):
    for name in ("b", "c"):
        project.put(f"crm/{name}.csv", f"id\n{name}\n")
        land(project, Lake.named())
        shutil.copytree(Lake.named().root, tmp_path / "backup", dirs_exist_ok=True)
    monkeypatch.setenv("FIRSTPARTY_LAKE", str(tmp_path / "backup"))
    assert rows(project, LINES) == [("a.csv", "A"), ("b.csv", "b"), ("c.csv", "c")]
    land(project, lake := Lake.named())
    assert len(lake.names_in("raw/files")) == 1
    lake.remove(f"raw/own_lines/{lake.names_in('raw/own_lines')[0]}")
    assert "is missing. Restore" in call(project, "status", "--target", "spark", status=1)


def test_stored_work_goes_whole_if_a_table_is_lost_or_damaged(project):
    land(project, lake := Lake.named())
    tables = Tables(lake)
    for name in ("intermediate.one", "intermediate.other"):
        tables.write(name, pa.table({"value": [1]}))
    tables.commit()
    for is_damaged in (False, True):
        with window_on(lake, project.folder, print) as window:
            window.show_results()
            assert window.lacks_stored_work() == is_damaged
        lake.replace_text(tables.files["intermediate.one"][0], "cut off")
    lake.remove("intermediate/one")
    land(project, lake)
    assert lake.names_in("intermediate") == []


def test_clearing_traces_spares_a_lake_in_target(project, monkeypatch):
    monkeypatch.setenv("FIRSTPARTY_LAKE", str(project.folder / "target/lake"))
    land(project, Lake.named())
    (results := project.folder / "target/spark/run_results.json").parent.mkdir()
    results.write_text("A")
    clear_traces(load_project(project.folder), project.folder / "warehouse.duckdb")
    assert (rows(project, LINES), results.exists()) == ([("a.csv", "A")], False)


def test_stray_and_damaged_files(project):
    land(project, lake := Lake.named())
    for table in ("kept", "damaged"):
        write_result(lake, f"main/{table}", "old")
    lake.replace_text("main/kept/export.csv", "a,b")
    lake.replace_text("main/damaged/old.parquet", "cut off")
    land(project, lake)
    assert rows(project, "from kept") == [("old",)]
    lake.replace_text(f"raw/files/{lake.names_in('raw/files')[0]}", "cut off")
    assert "Parquet" in call(project, "status", "--target", "spark", status=1)
    lake.replace_text("_commit", "")
    assert "_commit is damaged" in call(project, "status", "--target", "spark", status=1)


def test_one_command_at_a_time(project, lake):
    land(project, lake)
    with open_lake(project.folder, print):
        assert "is locked by another firstparty command" in call(project, "status", "--target", "spark", status=1)
    call(project, "status", "--target", "spark")


@pytest.mark.parametrize("lake", ["bucket"], indirect=True)
def test_a_buckets_lock_is_taken_over_only_from_a_dead_run_of_this_machine(lake):
    with locked(lake, print):
        ours = lake.read_text("_lock")
    lake.replace_text("_lock", "other-host /tmp/lock")
    with pytest.raises(WarehouseError, match=r"on other-host \(if it was killed, delete s3://"), locked(lake, print):
        pass
    assert lake.has("_lock")
    lake.replace_text("_lock", ours)
    with locked(lake, print):
        pass
    assert not lake.has("_lock")


def test_carry_over(project, lake):
    project.land()
    project.land("crm", command="retract", name="a.csv")
    project.record_erasure("customer_id", "B")
    assert "Carried 1 file and 1 line" in call(project, "carry-over")
    for (table,) in project.rows("select table_name from duckdb_tables() where schema_name = 'raw'"):
        assert call(project, "query", "--json", f"from raw.{table}") == call(
            project, "query", "--json", "--target", "spark", f"from raw.{table}"
        )
    assert "has had a run already" in call(project, "carry-over", status=2)
    land(project, lake)
    assert rows(project, LINES) == [("a.csv", "A")]
    assert "The tables are not built yet" in call(project, "status", "--target", "spark")


def test_a_folder_with_other_files_is_left_alone(project, monkeypatch):
    project.land()
    kept = project.put("work/notes.txt", "mine")
    monkeypatch.setenv("FIRSTPARTY_LAKE", "drop")
    assert "is no lake" in call(project, "carry-over", status=2)
    assert sorted(path.name for path in kept.parents[1].iterdir()) == ["crm", "work"]


@pytest.mark.parametrize(
    ("address", "words"), [("", "name the folder"), ("s3://key:secret@b/p", "without keys"), ("a[1]", "wildcard")]
)
def test_a_wrong_address(project, monkeypatch, address, words):
    monkeypatch.setenv("FIRSTPARTY_LAKE", address)
    said = call(project, "status", "--target", "spark", status=2)
    assert words in said
    assert "secret" not in said


def test_a_query_cannot_write(project):
    assert "Nothing has landed" in call(project, "query", "--target", "spark", "select 1", status=2)
    land(project, Lake.named())
    assert "read-only" in call(project, "query", "--target", "spark", "delete from raw.files", status=2)


def test_the_other_commands_say_that_they_do_not_work_there(project, monkeypatch):
    monkeypatch.setenv("FIRSTPARTY_TARGET", "spark")
    for name in main.commands.keys() - {*ON_SPARK, "init", "add", "suggest", "upgrade", "carry-over"}:
        assert f"`firstparty {name}` does not work on the target spark" in call(project, name, status=2)


@pytest.mark.parametrize(
    ("settings", "endpoint", "is_virtual"),
    [
        ({}, "", False),
        ({"AWS_USE_FIPS_ENDPOINT": "true"}, "https://s3-fips.us-west-2.amazonaws.com", True),
        ({"AWS_USE_DUALSTACK_ENDPOINT": "true"}, "https://s3.dualstack.us-west-2.amazonaws.com", False),
        ({"AWS_ENDPOINT_URL_S3": (vpc := "https://bucket.vpce-1a-2b.s3.us-west-2.vpce.amazonaws.com")}, vpc, False),
    ],
)
def test_arrow_goes_to_the_endpoint_that_the_aws_settings_name(monkeypatch, settings, endpoint, is_virtual):
    """Neither library is asked to connect."""
    given = {}
    monkeypatch.setattr(fs, "S3FileSystem", lambda **options: given.update(options) or fs.LocalFileSystem())
    for name, value in (settings | {"AWS_DEFAULT_REGION": "us-west-2"}).items():
        monkeypatch.setenv(name, value)
    Lake("s3://drop/lake")
    assert (given["endpoint_override"] or "", given["force_virtual_addressing"]) == (endpoint, is_virtual)


def test_a_withdrawn_file_is_kept_until_the_lake_has_it(project, servers, monkeypatch, tmp_path):
    def die(*_):
        raise Killed

    servers("ftp_mailbox").write(f"{tmp_path.name}/b.csv", b"id\nB\n")
    project.declare(crm=users("", sources=[servers("ftp_mailbox").source(f"{tmp_path.name}/")]))
    with monkeypatch.context() as patched, pytest.raises(Killed):
        patched.setattr(landing.LakeRun, "commit", die)
        land(project, Lake.named())
    land(project, Lake.named())
    assert (rows(project, LINES), [*project.folder.glob("*.kept")]) == ([("b.csv", "B")], [])
