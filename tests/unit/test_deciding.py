"""What retract, approve, reload and check record in `raw`."""

import duckdb
import pytest

from firstparty.errors import CallError
from firstparty.landing import raw
from projects import users

ONE, TWO, THREE = "id\n1\n", "id\n2\n", "id\n3\n"


def retracted(project):
    with duckdb.connect(project.folder / "warehouse.duckdb", read_only=True) as connection:
        return sorted(raw.retractions(connection))


def send(project, name, *versions):
    for content in versions:
        project.put(f"a/{name}", content)
        project.land()


def test_a_retracted_file_does_not_land_again_but_new_content_under_its_name_does(project):
    project.declare(a=users("a"))
    send(project, "1.csv", ONE)
    project.land("a", command="retract", name="1.csv")
    project.put("a/1.csv", ONE, modified="2026-01-01")
    assert project.land() == []
    send(project, "1.csv", TWO)
    assert (retracted(project), project.landed_lines()) == ([1], ["1", "2"])


def test_a_dismissed_file_is_not_tried_again_until_it_changes(project):
    project.declare(a=users("a"))
    send(project, "1.csv", b"id\n\xff\n")
    project.land("a", command="retract", name="1.csv")
    assert project.land() == []
    send(project, "1.csv", ONE)
    assert (retracted(project), project.landed_lines()) == ([1], ["1"])


def test_a_name_means_the_latest_delivery_and_an_id_any_one(project):
    project.declare(a=users("a", changed_files="import"))
    send(project, "1.csv", ONE, TWO, THREE)
    project.land("a", command="retract", name="1.csv")
    assert project.land("a", command="retract", name="1.csv") == ["That is retracted already."]
    project.land("a", command="retract", file_id=1)
    assert retracted(project) == [1, 3]
    project.land("a", command="approve", name="1.csv")
    assert retracted(project) == [1]


def test_a_dated_file_goes_with_the_versions_that_it_replaced_and_a_folder_with_all_its_files(project):
    project.declare(a=users("a", dated_folders=True))
    send(project, "2026-03-01/1.csv", ONE, TWO)
    send(project, "2026-03-01/2.csv", THREE)
    send(project, "2026-03-02/1.csv", ONE)
    project.land("a", command="retract", name="2026-03-01/1.csv")
    assert retracted(project) == [1, 2]
    project.land("a", command="retract", name="2026-03-01/")
    assert retracted(project) == [1, 2, 3]


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"command": "retract", "name": "frist.csv"}, "Did you mean 'first.csv'?"),
        ({"command": "retract", "name": "first.csv"}, "--file-id 3 for drop/b/first.csv"),
        ({"command": "retract", "file_id": 9}, "a has no version 9"),
        ({"command": "approve", "name": "bad.gz"}, "bad.gz is failed (corrupt). To read it again"),
    ],
)
def test_a_call_that_means_no_one_file_says_why(project, request_, words):
    project.declare(a=users("a", sources=["drop/a/", "drop/b/"]))
    for name, content in {"a/bad.gz": "not gzip", "a/first.csv": ONE, "b/first.csv": TWO}.items():
        project.put(name, content)
    project.land()
    with pytest.raises(CallError) as error:
        project.land("a", **request_)
    assert words in str(error.value)
    assert project.rows("from raw.decisions") == []


def test_reload_reads_landed_and_failed_files_again_and_no_new_one(project):
    project.declare(a=users("a"))
    send(project, "1.csv", "id\nZoë\n")
    send(project, "2.csv", "id\nInês\n".encode("cp1252"))
    project.put("a/3.csv", THREE)
    project.declare(a=users("a", encoding="cp1252"))
    project.land("a", command="reload")
    assert project.landed_lines() == ["Inês", "ZoÃ«"]
    assert project.rows("select count(*) from raw.files") == [(2,)]


@pytest.mark.parametrize(
    ("now", "words"),
    [(None, "not among the files"), (b"id\n\xff\n", "wrong_encoding")],
)
def test_a_file_that_cannot_be_reloaded_keeps_its_lines(project, now, words):
    project.declare(a=users("a"))
    send(project, "1.csv", ONE)
    path = project.put("a/1.csv", now or "")
    if not now:
        path.unlink()
    project.land("a", command="reload", name="1.csv")
    [(error,)] = project.rows("select error from raw.decisions")
    assert (words in error, project.landed_lines()) == (True, ["1"])


def test_reloading_a_feed_does_not_put_todays_file_in_the_place_of_yesterdays(project):
    project.declare(a=users("a", sources=["drop/a/all.csv"]))
    send(project, "all.csv", ONE)
    project.put("a/all.csv", TWO)
    project.land("a", command="reload")
    assert project.landed_lines() == ["1"]
    project.land("a", command="reload", name="all.csv")
    assert project.rows("select file_id, place_id from raw.files") == [(1, None), (2, 1)]


def hold_as_changed(project, *file_ids):
    """As a build would."""
    with duckdb.connect(project.folder / "warehouse.duckdb") as connection:
        columns = "file_id, run_id, 'held' as status, 'file_changed' as reason, '' as message"
        connection.execute(f"create table import_files as select {columns} from raw.files where file_id in {file_ids}")


@pytest.mark.parametrize(
    ("request_", "name", "content", "places", "dismissed"),
    [
        ({"name": "1.csv"}, "1.csv", "id\n4\n", [1, 2, 3, 2], [3]),
        ({"name": "1.csv"}, "1.csv.done", "id\n4\n", [1, 2, 3, 2], [3]),
        ({"name": "1.csv"}, "1.csv", "id\n5\n", [1, 2, 3, 4, 2], [3, 4]),
        ({"file_id": 3}, "1.csv", "id\n4\n", [1, 2, 3, 2], [3]),
        ({"file_id": 1}, "1.csv", "id\n4\n", [1, 2, 3, 1], [3]),
        ({}, "1.csv", "id\n4\n", [1, 2, 3, 4], []),
    ],
)
def test_reload_by_name_puts_a_held_change_in_place_once(project, request_, name, content, places, dismissed):
    project.declare(a=users("a"))
    send(project, "1.csv", ONE, TWO, THREE, "id\n4\n")
    hold_as_changed(project, 3, 4)
    (project.folder / "drop/a/1.csv").unlink()
    project.put(f"a/{name}", content)
    for _ in range(2):
        project.land("a", command="reload", **request_)
    project.land()
    assert project.rows("select list(coalesce(place_id, file_id) order by file_id) from raw.files") == [(places,)]
    assert (retracted(project), len(project.landed_lines())) == (dismissed, len(places))


def test_dismissing_a_held_version_does_not_bring_back_the_empty_one_before_it(project):
    project.declare(a=users("a"))
    send(project, "1.csv", ONE, "", TWO)
    hold_as_changed(project, 3)
    project.land("a", command="retract", name="1.csv")
    assert retracted(project) == [2, 3]


def test_check_dates_a_file_by_the_folder_that_it_lies_in(project):
    project.declare(a=users("absent", dated_folders=True))
    paths = [project.put("2026-03-01/1.csv", ONE), project.put("2.csv", TWO)]
    project.land("a", command="check", paths=[*map(str, paths)])
    [(today,)] = project.rows("select cast(started_at as date) from raw.runs")
    assert project.rows("select source_file from raw.files") == [("2026-03-01/1.csv",), (f"{today}/2.csv",)]
