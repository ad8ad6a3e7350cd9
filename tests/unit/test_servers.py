"""What certain SFTP, FTP and S3 servers do otherwise than the rest."""

import os
import random
import time
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

import duckdb
import paramiko
import pytest

from firstparty.config.feeds_file import read_feeds
from firstparty.config.sources import SourceSettings
from firstparty.errors import SourceError
from firstparty.landing import raw
from firstparty.sources.s3 import S3Folder
from firstparty.sources.source import opened
from firstparty.watching.news import Lookout, Memory
from projects import users
from servers.base import Wire


@pytest.fixture
def connect(servers, folder, tmp_path):
    with ExitStack() as stack:

        def connect(name, port=None, **options):
            settings = SourceSettings.model_validate(servers(name).source(f"{folder}/", port) | options)
            return stack.enter_context(opened([settings], tmp_path))[0]

        yield connect


@pytest.mark.parametrize("name", ["pure_ftp", "old_pure_ftp"])
def test_a_listing_that_is_cut_short_is_a_fault(servers, folder, connect, name):
    for file in "ab":
        servers(name).write(f"{folder}/{file}", b"")
    assert len(connect(name).entries(with_subfolders=False)) == 2
    servers(name).write(f"{folder}/c", b"")
    with pytest.raises(SourceError, match=r"cuts its listing short .*truncated to 2 matches"):
        connect(name).entries(with_subfolders=False)


def test_a_server_with_only_sha_1_is_named_at_once(servers, connect):
    with closing(Wire(servers("sha1_sftp").port, [])) as wire, pytest.raises(SourceError, match="SHA-1") as raised:
        connect("sha1_sftp", wire.port).check()
    assert (wire.connection_count, "tried" in str(raised.value)) == (1, False)


@pytest.mark.parametrize("name", ["sftp", "frugal_sftp"])
def test_sftp_keeps_64_requests_under_way_and_no_more(servers, folder, connect, tmp_path, monkeypatch, name):
    under_way, read_response = [], paramiko.SFTPClient._read_response

    def counting(client, *arguments):
        under_way.append(len(client._expecting))
        return read_response(client, *arguments)

    servers(name).write(f"{folder}/a", content := random.Random(1).randbytes(5_000_001))
    monkeypatch.setattr(paramiko.SFTPClient, "_read_response", counting)
    source = connect(name)
    source.fetch(source.find("a"), tmp_path / "copy")
    assert ((tmp_path / "copy").read_bytes() == content, max(under_way)) == (True, 64)
    assert name == "frugal_sftp" or under_way.count(64) > 80


@pytest.fixture
def honolulu(servers, folder, project, monkeypatch):
    """A file of this minute, which seems ten hours old. Gives what a run says so many minutes later."""
    server, start = servers("honolulu_ftp"), datetime.now(UTC).replace(tzinfo=None)
    server.write(f"{folder}/a.csv", b"id\n1\n")

    def run(minutes, **options):
        project.declare(a=users("", sources=[server.source(f"{folder}/") | options], min_age_minutes=30))
        monkeypatch.setattr(raw, "utc_now", lambda: start + timedelta(minutes=minutes))
        return project.land()

    return run


def test_where_times_may_be_local_a_files_age_counts_from_when_it_was_seen(honolulu, servers, folder):
    server = servers("honolulu_ftp")
    server.write(f"{folder}/old.csv", b"id\n1\n")
    os.utime(server.root / folder / "old.csv", (time.time() - 4 * 3600,) * 2)
    assert (honolulu(0), honolulu(20)) == (["a: old.csv landed, 1 line"], [])
    server.write(f"{folder}/a.csv", b"id\n1\n2\n")
    assert (honolulu(35), honolulu(60), honolulu(66)) == ([], [], ["a: a.csv landed, 2 lines"])


def test_watch_starts_a_run_to_note_such_a_file_and_one_to_land_it(honolulu, servers, folder, project):
    def check(minutes):
        with duckdb.connect(warehouse := project.folder / "warehouse.duckdb") as connection:
            lookout = Lookout(connection, "a", read_feeds(project.folder / "feeds.yml")["a"], Memory())
        now = datetime.now(UTC).replace(tzinfo=None) + timedelta(minutes=minutes)
        return lookout.check(project.folder, warehouse, now).reason_to_run

    honolulu(0)
    assert (check(10), check(31)) == (None, "a.csv is new")
    servers("honolulu_ftp").write(f"{folder}/b.csv", b"id\n1\n")
    assert check(10) == "b.csv is new"


def test_a_timezone_makes_local_times_exact(honolulu, connect):
    entry = connect("honolulu_ftp", timezone="Pacific/Honolulu").find("a.csv")
    assert abs(datetime.now(UTC).replace(tzinfo=None) - entry.modified_at) < timedelta(minutes=10)
    assert honolulu(40, timezone="Pacific/Honolulu") == ["a: a.csv landed, 1 line"]
    with pytest.raises(ValueError, match="is no time zone"):
        connect("honolulu_ftp", timezone="Honolulu")


@pytest.mark.parametrize("size", [1, 9 << 20], ids=["small", "in parts"])
def test_a_renamed_object_keeps_its_key_tags_and_class(servers, folder, connect, size):
    client, tags = servers("s3").client, {"kind": "a b+c=d", "owner": "crm"}
    kept = {"ServerSideEncryption": "aws:kms", "SSEKMSKeyId": "theirs", "StorageClass": "STANDARD_IA"}
    kept |= {"ContentType": "text/csv", "Metadata": {"sender": "ana"}}
    client.put_object(Bucket="drop", Key=f"{folder}/a", Body=bytes(size), Tagging=urlencode(tags), **kept)
    source, renamed = connect("s3"), {"Bucket": "drop", "Key": f"{folder}/b"}
    source.rename(source.find("a"), "b")
    assert {name: client.head_object(**renamed).get(name) for name in kept} == kept
    assert {tag["Key"]: tag["Value"] for tag in client.get_object_tagging(**renamed)["TagSet"]} == tags


def test_a_version_that_comes_during_the_copy_outlives_a_store_that_ignores_if_match(servers, folder, connect):
    servers("s3").write(f"{folder}/a", b"old")
    source = connect("s3")
    entry, events = source.find("a"), source.idle[0].client.meta.events
    events.register("before-parameter-build.s3.DeleteObject", lambda params, **_: params.pop("IfMatch") and None)
    events.register("after-call.s3.CopyObject", lambda **_: servers("s3").write(f"{folder}/a", b"new"))
    with pytest.raises(SourceError, match="changed"):
        source.rename(entry, "b")
    assert servers("s3").files(folder) == {"a": b"new", "b": b"old"}


@pytest.mark.parametrize("pays", [False, True])
def test_another_store_gets_no_checksums_and_the_requester_pays_if_told_to(connect, tmp_path, monkeypatch, pays):
    sent, connecting = [], S3Folder.__init__

    def listening(self, access):
        connecting(self, access)
        self.client.meta.events.register("before-send.s3", lambda request, **_: sent.append(request.headers))

    monkeypatch.setattr(S3Folder, "__init__", listening)
    (file := tmp_path / "file").write_bytes(b"1")
    source = connect("s3", requester_pays=pays)
    source.put(file, "a")
    [entry] = source.entries(with_subfolders=False)
    source.fetch(entry, file)
    source.rename(entry, "b")
    assert {"x-amz-request-payer" in headers for headers in sent} == {pays}
    assert [name for headers in sent for name in headers if "checksum" in name or "trailer" in name.lower()] == []


def test_a_marker_of_a_folder_is_no_file(servers, folder, project):
    for name, content in {"2026_$folder$": b"", "a.csv": b"id\n1\n"}.items():
        servers("s3").write(f"{folder}/{name}", content)
    project.declare(a=users("", sources=[servers("s3").source(f"{folder}/")]))
    assert (project.land(), project.rows("select seen_count from raw.listings")) == (
        ["a: a.csv landed, 1 line"],
        [(1,)],
    )
