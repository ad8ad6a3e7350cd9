"""Uploading, and renaming what has landed."""

from datetime import UTC, datetime

import duckdb
import pytest

from firstparty.config.feeds_file import read_feeds
from firstparty.landing.known import KnownFiles
from firstparty.source_changes.renaming import rename_done
from firstparty.sources.local import LocalFolder
from projects import call, link, users

ONE, TWO = "id\n1\n", "id\n2\n"


def dropped(project):
    paths = (project.folder / "drop").rglob("*")
    return {path.relative_to(project.folder / "drop").as_posix(): path.read_text() for path in paths if path.is_file()}


@pytest.fixture
def upload(project, tmp_path, monkeypatch):
    monkeypatch.chdir(project.folder)

    def upload(feed, *names, status=0):
        for name in names:
            (tmp_path / name).write_text(ONE)
        return call("upload", feed, *(tmp_path / name for name in names), status=status).output

    return upload


def test_upload_goes_to_todays_folder_of_the_first_source_with_the_marker_last(project, upload):
    links, today = {"l": link("l_*.csv", id="id")}, datetime.now(UTC).date()
    sources = ["drop/a/", "${NOT_SET}/"]
    project.declare(a=users("", sources=sources, files="o_*.csv", dated_folders=True, ready_marker="OK", links=links))
    said = upload("a", "OK", "o_1.csv", "l_1.csv")
    assert said.splitlines() == [f"Uploaded drop/a/{today}/{name}" for name in ["l_1.csv", "o_1.csv", "OK"]]
    assert "does not take that name" in upload("a", "other.csv")


def test_upload_warns_of_a_name_that_the_feed_will_skip(project, upload):
    project.declare(a=users("a", changed_files="skip"))
    project.put("a/1.csv.done", TWO)
    assert "See `changed_files`" in upload("a", "1.csv")


@pytest.mark.parametrize(
    ("feed", "name", "words"),
    [
        ("a", "old.csv", "drop/a/old.csv is already there"),
        ("a", "my file.csv", "only the letters"),
        ("a", "é.csv", "only the letters"),
        ("single", "b.csv", "the one file drop/a/new.csv"),
        ("web", "b.csv", "can only be read"),
        ("wep", "b.csv", "Did you mean 'web'?"),
    ],
)
def test_one_refusal_uploads_nothing(project, upload, feed, name, words):
    single, web = users("", sources=["drop/a/new.csv"]), users("", sources=["http://127.0.0.1/a.csv"])
    project.declare(a=users("a"), single=single, web=web)
    project.put("a/old.csv", TWO)
    assert words in upload(feed, "new.csv", name, status=2)
    assert dropped(project) == {"a/old.csv": TWO}


def test_an_upload_that_breaks_off_leaves_nothing(project, upload, monkeypatch):
    def break_off(_, file, full_path):
        with open(full_path, "w") as part:
            part.write("id")
        assert project.land() == []
        raise OSError(28, "No space left on device")

    project.declare(a=users("a"))
    monkeypatch.setattr(LocalFolder, "_upload", break_off)
    assert "No space left on device.\n  Not uploaded: a.csv" in upload("a", "a.csv", status=1)
    assert dropped(project) == {}


def rename(project, *chosen, run_id=7):
    feeds = read_feeds(project.folder / "feeds.yml")
    with duckdb.connect(project.folder / "warehouse.duckdb") as connection:
        known = [KnownFiles(connection, name, feed) for name, feed in feeds.items()]
    return rename_done(known, chosen or feeds, project.folder, run_id)


def test_only_the_landed_version_of_a_file_is_renamed(project):
    project.declare(a=users("a", max_files=2))
    for name in ["0.gz", "1.csv", "2.csv", "3.csv"]:
        project.put(f"a/{name}", ONE)
    project.land()
    project.put("a/2.csv", TWO)
    assert rename(project).renamed == ["drop/a/1.csv"]
    assert sorted(dropped(project)) == ["a/0.gz", "a/1.csv.done", "a/2.csv", "a/3.csv"]


def test_a_file_of_no_bytes_keeps_its_name_until_it_is_filled(project):
    project.declare(a=users("a"))
    for content, renamed in [("", []), (ONE, ["drop/a/1.csv"])]:
        project.put("a/1.csv", content)
        project.land()
        assert rename(project).renamed == renamed


def test_a_file_keeps_its_name_until_every_feed_that_takes_it_has_landed_it(project):
    (project.folder / "alias").symlink_to("drop/a")
    feeds = {"a": users("a"), "b": users("", sources=["alias/"], files="2*"), "far": users("", sources=["s3://${NO}/"])}
    project.declare(**feeds, off=users("", sources=["drop/a/3.csv"], enabled=False))
    for name in ["1.csv", "2.csv", "3.csv"]:
        project.put(f"a/{name}", ONE)
    project.land("a")
    assert vars(rename(project, "a")) == {"renamed": ["drop/a/1.csv"], "kept_for": {"b": 1, "off": 1}, "errors": []}
    project.land("b")
    assert vars(rename(project, "a", "b")) == {"renamed": ["drop/a/2.csv"], "kept_for": {"off": 1}, "errors": []}


def test_a_feed_that_may_share_the_folder_and_cannot_be_listed_keeps_all_names(project):
    project.declare(a=users("a"), b=users("", sources=["${NOT_SET}/"]))
    project.put("a/1.csv", ONE)
    project.land("a")
    result = rename(project, "a")
    assert (result.renamed, result.kept_for, "NOT_SET is not set" in result.errors[0]) == ([], {"b": 1}, True)


def test_a_paired_file_is_renamed_with_its_main_file_and_a_shared_one_stays(project):
    links = {"l": link("l_*.csv", id="id"), "p": link("p.csv", id="id")}
    project.declare(a=users("a", files="o_*.csv", links=links), all=users("a"))
    for name in ["o_1.csv", "l_1.csv", "l_2.csv", "p.csv"]:
        project.put(f"a/{name}", ONE)
    project.land()
    rename(project)
    assert sorted(dropped(project)) == ["a/l_1.csv.done", "a/l_2.csv", "a/o_1.csv.done", "a/p.csv"]
    project.land("a", command="reload")
    assert project.rows("select error from raw.decisions") == [(None,)]


def test_a_marker_stays_though_another_feed_has_landed_it(project):
    project.declare(a=users("a", ready_marker="list.csv"), b=users("a", files="list.csv"))
    project.put("a/list.csv", ONE)
    project.land()
    assert vars(rename(project)) == {"renamed": [], "kept_for": {"a": 1}, "errors": []}


def test_a_servers_folder_may_be_spelled_in_several_ways(servers, project):
    sftp = servers("sftp")
    sftp.write("twice/1.csv", ONE.encode())
    project.declare(
        **{name: users("", sources=[sftp.source(path)]) for name, path in [("a", "twice/"), ("b", "~/twice//")]}
    )
    project.land("a")
    assert rename(project, "a").kept_for == {"b": 1}
    project.land("b")
    assert (rename(project).errors, [*sftp.files("twice")]) == ([], ["1.csv.done"])


def test_an_earlier_done_file_is_kept_and_reload_reads_the_latest(project):
    project.declare(a=users("", sources=["drop/all.csv"]))
    for run_id, content in enumerate([ONE, TWO]):
        project.put("all.csv", content)
        project.land()
        rename(project, run_id=run_id)
    assert dropped(project) == {"all.csv.done": TWO, "all.csv.1.done": ONE}
    assert project.land() == []
    assert project.land("a", command="reload") == ["a: all.csv landed, 1 line"]

    project.put("all.csv.done", "")
    assert project.land("a", command="reload", name="all.csv") == []
    assert project.rows("select line from raw.lines") == [("1",), ("2",)]


@pytest.mark.parametrize("name", ["s3", "sftp"])
def test_a_remote_file_is_uploaded_landed_by_two_feeds_and_renamed(servers, project, upload, name):
    source = servers(name).source("round/")
    project.declare(a=users("", sources=[source]), b=users("", sources=[source]))
    upload("a", "1.csv")
    project.land()
    assert (rename(project).errors, servers(name).files("round")) == ([], {"1.csv.done": ONE.encode()})
