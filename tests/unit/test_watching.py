"""When `watch` runs a feed."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

import duckdb
import pytest

from firstparty.building.record import is_behind
from firstparty.cli import watcher
from firstparty.config.feeds import Feed
from firstparty.config.feeds_file import read_feeds
from firstparty.errors import SourceError
from firstparty.sources.local import LocalFolder
from firstparty.watching.news import Lookout, Memory, unfinished_feeds
from firstparty.watching.timetable import Timetable
from projects import link, users
from servers.base import Wire

ONE, TWO = "id\n1\n", "id\n2\n"


def at(time):
    return datetime.fromisoformat(f"2026-03-01 {time}")


def feeds(**schedules):
    return {name: Feed.model_validate(users(name, schedule=schedule or "")) for name, schedule in schedules.items()}


def test_feeds_are_due_on_their_schedule_or_every_so_often():
    table = Timetable(timedelta(minutes=10))
    table.declare(feeds(hourly="0 * * * *", checked=None, never="0 0 30 2 *"), at("09:55"))
    due = [table.take_due(at(time)) for time in ["09:55", "09:59", "10:00", "10:01", "10:05"]]
    assert due == [["checked"], [], ["hourly"], [], ["checked"]]


def test_a_feeds_time_during_its_run_is_skipped_and_another_feeds_waits():
    table = Timetable(timedelta(minutes=10))
    table.declare(feeds(often="*/5 * * * *", daily="2 10 * * *"), at("09:59"))
    assert table.skip_passed(table.take_due(at("10:00")), at("10:12")) == ["often"]
    assert (table.take_due(at("10:12")), table.take_due(at("10:15"))) == (["daily"], ["often"])


def test_an_edit_moves_only_the_times_of_changed_schedules():
    table = Timetable(timedelta(minutes=10))
    table.declare(feeds(kept="0 10 * * *", moved="0 10 * * *", gone="0 10 * * *"), at("09:00"))
    table.declare(feeds(kept="0 10 * * *", moved="0 11 * * *", new=None), at("10:01"))
    assert table.take_due(at("10:01")) == ["kept", "new"]


@pytest.fixture
def check(project):
    memory, warehouse = Memory(), project.folder / "warehouse.duckdb"

    def check():
        with duckdb.connect(warehouse) as connection:
            lookout = Lookout(connection, "a", read_feeds(project.folder / "feeds.yml")["a"], memory)
        return lookout.check(project.folder, warehouse, datetime.now(UTC).replace(tzinfo=None))

    return check


def run(project, status="completed"):
    project.land()
    with duckdb.connect(project.folder / "warehouse.duckdb") as connection:
        connection.execute("update raw.runs set status = ? where status = 'running'", [status])


def test_new_content_is_news_once_and_a_touch_is_none(project, check):
    project.declare(a=users("a"))
    for content in [ONE, TWO]:
        project.put("a/1.csv", content)
        assert check().reason_to_run == "1.csv is new"
        run(project)
        project.put("a/1.csv", content, modified="2026-01-01")
        assert check().reason_to_run is check().reason_to_run is None


def test_a_changed_paired_file_is_news(project, check):
    project.declare(a=users("a", files="o*", links={"l": link("l*", id="id")}, changed_files="import"))
    project.put("a/o1", ONE)
    for content in [ONE, TWO]:
        project.put("a/l1", content)
        assert check().reason_to_run
        run(project)
        project.put("a/o1", ONE, modified="2026-01-01")
        assert not check().reason_to_run


def test_a_failed_file_is_news_when_its_shared_link_is_mended(project, check):
    project.declare(a=users("a", files="o*", links={"l": link("all", id="id")}))
    project.put("a/o1", ONE)
    for content in ["id,id\n1,1\n", ONE]:
        project.put("a/all", content)
        assert check().reason_to_run
        run(project)
    assert not check().reason_to_run


@pytest.mark.parametrize("is_in_ledger", [False, True])
def test_a_waiting_file_is_news_when_it_can_land(project, check, is_in_ledger):
    project.declare(a=users("a", ready_marker="OK", max_files=1, max_age_days=5))
    project.put("a/0.csv", ONE, modified="2020-01-01")
    for name in ["1.csv", "2.csv"]:
        project.put(f"a/{name}", ONE)
    if is_in_ledger:
        run(project)
    assert vars(check()) == {"reason_to_run": None, "remarks": ["Files wait (no_marker)."]}
    project.put("a/OK", "")
    for reason in ["1.csv is new", "2.csv is new", None]:
        assert check().reason_to_run == reason
        run(project)


def test_a_failed_file_is_news_only_when_it_or_its_feed_is_mended(project, check):
    project.declare(a=users("a"))
    project.put("a/1.csv", "id\nZoë\n".encode("cp1252"))
    run(project)
    assert not check().reason_to_run
    project.declare(a=users("a", encoding="ascii"), other=users("a"))
    project.land("other")
    assert check().reason_to_run
    run(project)
    assert not check().reason_to_run
    project.put("a/1.csv", ONE)
    assert check().reason_to_run


def test_an_unfinished_file_is_news_only_when_more_is_written(project, check):
    project.declare(a=users("a"))
    project.put("a/1.csv", "id\n\0\0")
    run(project)
    assert vars(check()) == {"reason_to_run": None, "remarks": ["Files wait (unfinished)."]}
    project.put("a/1.csv", ONE)
    assert check().reason_to_run


def test_an_unreadable_file_is_news_when_it_can_be_fetched(project, check, monkeypatch):
    def refuse(*_):
        raise SourceError("Permission denied")

    project.declare(a=users("a"))
    project.put("a/1.csv", ONE)
    with monkeypatch.context() as patch:
        patch.setattr(LocalFolder, "_download", refuse)
        run(project)
        assert not check().reason_to_run
    assert check().reason_to_run


@pytest.mark.parametrize(("status", "found"), [("completed", (False, set())), ("cancelled", (True, {"a"}))])
def test_the_feeds_of_a_run_that_did_not_finish_are_run_again(project, status, found):
    project.declare(a=users("a"))
    project.put("a/1.csv", ONE)
    run(project, status)
    with duckdb.connect(project.folder / "warehouse.duckdb") as connection:
        assert (is_behind(connection), unfinished_feeds(connection)) == found


@pytest.mark.parametrize(("mode", "reason"), [("incremental", "2026-03-01/1.csv is new"), ("snapshot", None)])
def test_a_source_that_cannot_be_listed_is_named_and_is_no_news(project, check, mode, reason):
    project.declare(a=users("", sources=["drop/absent/", "drop/a/"], dated_folders=True, mode=mode))
    project.put("a/2026-03-01/1.csv", ONE)
    remark = "drop/absent/ cannot be listed: No such file or directory."
    assert vars(check()) == {"reason_to_run": reason, "remarks": [remark]}


def test_a_silent_source_holds_up_no_other_feed(project, monkeypatch):
    runs = []
    monkeypatch.chdir(project.folder)
    monkeypatch.setattr(watcher, "SECONDS_TO_GATHER", 0.1)
    monkeypatch.setattr(watcher.Watcher, "_run", lambda _, reasons: runs.append(reasons))
    project.put("a/1.csv", ONE)
    with closing(Wire(None, [None])) as wire:
        silent = {"uri": f"http://127.0.0.1:{wire.port}/a.csv", "timeout_seconds": 600}
        project.declare(silent=users("", sources=[silent]), a=users("a"))
        watching = watcher.Watcher(project.folder, 600, renames=False)
        while not (runs and wire.connection_count):
            watching.step()
        assert (runs, [*watching.checks]) == ([{"a": "1.csv is new"}], ["silent"])
    watching.checks["silent"].result(timeout=60)  # or its retries would go on during the next tests
