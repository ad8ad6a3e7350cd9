"""Servers that withdraw a file once it is downloaded. Its only copy must never be lost."""

import shutil
import uuid
from dataclasses import replace
from datetime import UTC, datetime

import duckdb
import pytest

from firstparty.config.feeds_file import read_feeds
from firstparty.config.project import load_project
from firstparty.landing.run import land
from firstparty.landing.writer import Writer
from firstparty.request import Request
from firstparty.sources import source as retrying
from firstparty.sources.ftp import FtpFolder
from firstparty.sources.kept import Keeping
from firstparty.sources.mailbox import Mailbox, opened_to_fetch
from firstparty.watching.news import Lookout, Memory
from projects import Killed, link, users

ONE, TWO, BAD = b"id\n1\n", b"id\n1\n2\n", b"id\n\xff\n"
LANDED = ["a: 1.csv landed, 1 line"]
on_ftp = pytest.mark.parametrize("box", ["ftp_mailbox"], indirect=True)


class Box:
    def __init__(self, server, folder, project):
        self.server, self.folder, self.project = server, folder, project
        self.warehouse = project.folder / "warehouse.duckdb"
        project.declare(a=self.feed())

    def feed(self, name="", options=None, **settings):
        return users("", sources=[self.server.source(f"{self.folder}/{name}") | (options or {})], **settings)

    def send(self, content, name="1.csv"):
        self.server.write(f"{self.folder}/{name}", content)

    def names(self):
        return sorted(self.server.files(self.folder))

    def kept(self):
        return sorted(path.read_bytes() for path in self.project.folder.glob("*.kept/*/*/content"))

    def run(self, *feeds):
        return [line for line in self.project.land(*feeds) if "keeps the only copy" not in line]

    def dry_run(self):
        said, copy = [], self.project.folder / f"{uuid.uuid4().hex}.duckdb"
        if self.warehouse.exists():
            shutil.copy(self.warehouse, copy)
        with duckdb.connect(copy) as connection:
            keeping = Keeping.beside(self.warehouse, is_dry=True)
            land(connection, load_project(self.project.folder), Request(), "test", said.append, keeping)
        return said


@pytest.fixture(params=["sftp_mailbox", "ftp_mailbox"])
def box(request, servers, project, monkeypatch):
    monkeypatch.setattr(retrying, "FIRST_WAIT_SECONDS", 0.01)
    name, _, below = request.param.partition("/")
    return Box(servers(name), f"{uuid.uuid4().hex}/{below or 'in'}", project)


@pytest.mark.parametrize("name", ["", "1.csv"])
def test_a_withdrawn_file_lands_and_leaves_no_copy(box, project, name):
    project.declare(a=box.feed(name))
    box.send(ONE)
    assert (project.land(), box.names(), project.land()) == (LANDED, [], [])
    assert [*project.folder.glob("*.kept")] == []


@pytest.mark.parametrize("box", ["sftp_mailbox", "ftp_mailbox", "sftp_mailbox/late", "ftp_mailbox/late"], indirect=True)
def test_what_a_dry_run_takes_lands_in_the_next_run(box):
    box.send(ONE)
    for _ in range(2):
        landed, kept = box.dry_run()
        assert ([landed], "keeps the only copy of 1 file" in kept, box.names()) == (LANDED, True, [])
    assert (box.run(), box.kept()) == (LANDED, [])


@on_ftp
def test_a_dry_run_takes_nothing_from_a_server_that_it_knows_for_a_mailbox(box, project):
    box.send(ONE)
    box.send(TWO, "2.csv")
    project.declare(a=box.feed(options={"mailbox": True}))
    assert (["a dry run leaves it there" in line for line in box.dry_run()], box.names()) == (
        [True] * 2,
        ["1.csv", "2.csv"],
    )
    project.declare(a=box.feed())
    assert (str(box.dry_run()).count("a dry run leaves it there"), len(box.names())) == (1, 1)
    assert box.run() == [*LANDED, "a: 2.csv landed, 2 lines"]


@pytest.mark.slow
@on_ftp
def test_dbts_own_dry_run_keeps_what_it_takes(box, project):
    box.send(ONE)
    project.build("--target", "dry_run")
    assert (box.names(), box.kept(), box.run()) == ([], [ONE], LANDED)


@pytest.mark.parametrize("box", ["sftp", "ftp"], indirect=True)
def test_nothing_is_kept_of_a_file_that_its_server_still_has(box, project):
    box.send(ONE)
    box.send(BAD, "2.csv")
    project.declare(a=box.feed(encoding="utf-8"))
    for step in (box.dry_run, project.land):
        assert (len(step()), [*project.folder.glob("*.kept")]) == (2, [])


@pytest.mark.parametrize("box", ["ftp_mailbox", "ftp_mailbox/late"], indirect=True)
def test_a_file_that_fails_is_tried_again_from_its_copy(box, project):
    project.declare(a=box.feed(max_file_gb=1e-9))
    box.send(ONE)
    assert ("too_large" in box.run()[0], "too_large" in box.run()[0], box.names()) == (True, True, [])
    project.declare(a=box.feed())
    assert (box.run(), box.kept()) == (LANDED, [])


@pytest.mark.slow
@on_ftp
def test_a_failed_file_gives_way_to_the_next_of_its_name_and_is_not_deleted(box, project):
    project.declare(a=box.feed(max_file_gb=6e-9))
    box.send(TWO)
    box.run()
    box.send(ONE)
    assert (box.run(), box.run(), box.kept()) == (LANDED, [], [TWO])


@pytest.mark.slow
@on_ftp
def test_a_retracted_file_is_let_go(box, project):
    project.declare(a=box.feed(max_file_gb=1e-9))
    box.send(ONE)
    box.run()
    project.land("a", command="retract", name="1.csv")
    assert (box.run(), box.kept()) == ([], [])


@pytest.mark.slow
@on_ftp
def test_a_kept_file_lands_before_the_next_of_its_name(box):
    box.send(ONE)
    box.dry_run()
    box.send(TWO)
    assert (box.run(), box.run(), box.kept()) == (LANDED, ["a: 1.csv landed, 2 lines"], [])


@on_ftp
@pytest.mark.parametrize("step", [(Mailbox, "_check"), (Writer, "insert_lines")], ids=["downloaded", "landing"])
def test_a_crash_loses_nothing(box, monkeypatch, step):
    def die(*_):
        raise Killed

    box.send(ONE)
    with monkeypatch.context() as patched, pytest.raises(Killed):
        patched.setattr(*step, die)
        box.run()
    assert (box.names(), box.run(), box.kept()) == ([], LANDED, [])


@on_ftp
def test_a_connection_that_breaks_after_the_last_byte_loses_nothing(box):
    box.send(ONE, "cut.csv")
    assert box.run() == ["a: cut.csv landed, 1 line"]


@on_ftp
def test_a_part_of_a_withdrawn_file_never_lands_and_is_not_deleted(box):
    box.send(ONE, "short.csv")
    assert ("withdrew it after 5 of 99 bytes" in box.run()[0], box.run(), box.kept()) == (True, [], [ONE])


@on_ftp
def test_a_file_that_has_grown_since_its_listing_is_not_downloaded(box, monkeypatch):
    def entries(*arguments, listing=Mailbox.entries, **options):
        listed = listing(*arguments, **options)
        box.send(TWO)
        return listed

    box.send(ONE)
    monkeypatch.setattr(Mailbox, "entries", entries)
    assert ("changed while it was read" in box.run()[0], box.names()) == (True, ["1.csv"])


@pytest.mark.slow
@on_ftp
def test_a_known_name_is_not_downloaded_while_it_is_too_new(box, project):
    box.send(ONE)
    box.run()
    project.declare(a=box.feed(min_age_minutes=5))
    box.send(TWO)
    assert (box.run(), box.names()) == ([], ["1.csv"])


@pytest.mark.slow
@on_ftp
def test_each_feed_that_takes_a_file_gets_it(box, project):
    project.declare(a=box.feed(), b=box.feed("1.csv"), c=box.feed(files="*.dat"))
    box.send(ONE)
    assert (box.run("a"), box.kept()) == (LANDED, [ONE])
    assert (box.run(), box.kept()) == (["b: 1.csv landed, 1 line"], [])


@pytest.mark.slow
@on_ftp
def test_a_catalogue_is_kept_for_later_files_and_a_paired_file_is_not(box, project):
    links = {"lines": link("*_lines.csv", id="id"), "cities": link("cities.csv", id="id")}
    project.declare(a=box.feed(files="*.csv", links=links))
    for number, cities in enumerate([b"id,city\n1,Porto\n", None, b"id,city\n1,Oslo\n"]):
        box.send(ONE, f"{number}.csv")
        box.send(b"id,sku\n1,tea\n", f"{number}_lines.csv")
        if cities:
            box.send(latest := cities, "cities.csv")
        assert (box.run(), box.kept(), box.names()) == ([f"a: {number}.csv landed, 1 line"], [latest], [])


@pytest.mark.slow
@on_ftp
def test_what_a_check_of_watch_downloads_to_compare_it_lands(box, project):
    def check():
        with duckdb.connect(box.warehouse) as connection:
            lookout = Lookout(connection, "a", read_feeds(project.folder / "feeds.yml")["a"], Memory())
        return lookout.check(project.folder, box.warehouse, datetime.now(UTC).replace(tzinfo=None)).reason_to_run

    box.send(ONE)
    box.run()
    box.send(TWO)
    assert (check(), box.names(), check()) == ("1.csv is new", [], "1.csv is new")
    assert (box.run(), check(), box.kept()) == (["a: 1.csv landed, 2 lines"], None, [])


@pytest.mark.slow
@on_ftp
def test_of_two_files_with_one_name_the_second_is_no_change_to_the_first(box, monkeypatch):
    def download(folder, entry, target, once=FtpFolder._download):
        once(folder, entry, target)
        box.send(TWO)

    box.send(ONE)
    with monkeypatch.context() as patched:
        patched.setattr(FtpFolder, "list", lambda folder, _: [one := folder.find("1.csv"), replace(one, stamp="7 2")])
        patched.setattr(FtpFolder, "_download", download)
        assert box.run() == LANDED
    assert box.run() == ["a: 1.csv landed, 2 lines"]


@pytest.mark.parametrize("box", ["ftp"], indirect=True)
def test_a_command_does_not_delete_the_copy_of_another_that_is_under_way(box, project, tmp_path):
    box.send(ONE)
    settings = read_feeds(project.folder / "feeds.yml")["a"].sources
    with opened_to_fetch(settings, project.folder, Keeping.beside(box.warehouse)) as [source]:
        source.fetch(source.find("1.csv"), tmp_path / "copy")
        assert (box.run(), box.kept()) == (LANDED, [ONE])
    assert box.kept() == []
