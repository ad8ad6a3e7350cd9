"""What every source must do, against its server."""

import itertools
import random
import socket
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta

import pytest
from botocore.exceptions import ClientError

from firstparty.config.sources import SourceSettings
from firstparty.errors import SourceError
from firstparty.sources import source as retrying
from firstparty.sources.source import opened
from projects import users
from servers.base import Wire

FOLDERS = ["local", "s3", "sftp", "ftp", "old_ftp", "ftps", "az", "azfile"]
ALL = [*FOLDERS, "https"]
REMOTE = ALL[1:]
ODD_NAME = "a b+é%41&;=[1].csv"
BYTES = random.Random(1).randbytes(300_000) + b"\r\n\n\r\0"


def on(names):
    return pytest.mark.parametrize("server", names, indirect=True)


@pytest.fixture
def server(servers, request):
    return servers(request.param)


@pytest.fixture
def connect(server, folder, tmp_path, monkeypatch):
    """Opens the test's folder. A web source is its file a.csv."""
    monkeypatch.setattr(retrying, "FIRST_WAIT_SECONDS", 0.01)
    with ExitStack() as stack:

        def connect(port=None, **options):
            path = f"{folder}/a.csv" if type(server).__name__ == "Https" else f"{folder}/"
            settings = SourceSettings.model_validate(server.source(path, port) | options)
            return stack.enter_context(opened([settings], tmp_path))[0]

        yield connect


@on(FOLDERS)
def test_a_listing_has_the_files_of_the_folder_and_if_asked_of_its_dated_ones(server, folder, connect):
    for path in [f"{folder}/{ODD_NAME}", f"{folder}/2026-03-01/b.csv", f"{folder}x/c.csv"]:
        server.write(path, b"12345")
    server.make_folder(f"{folder}/2026-03-02")
    source = connect()
    [entry] = source.entries(with_subfolders=False)
    assert (entry.path, entry.size, source.find(ODD_NAME)) == (ODD_NAME, 5, entry)
    assert abs(datetime.now(UTC).replace(tzinfo=None) - entry.modified_at) < timedelta(minutes=10)
    assert sorted(entry.path for entry in source.entries(with_subfolders=True)) == ["2026-03-01/b.csv", ODD_NAME]
    assert (source.find("absent.csv"), source.find("2026-03-03/b.csv"), source.find("2026-03-01")) == (None,) * 3


@on(FOLDERS)
def test_an_empty_folder_is_empty(server, folder, connect):
    server.make_folder(folder)
    assert connect().entries(with_subfolders=True) == []


@pytest.mark.slow
@on(FOLDERS)
def test_a_listing_goes_on_past_its_first_page(server, folder, connect):
    names = [f"{number:04}.csv" for number in range(5010 if type(server).__name__ == "Blob" else 1010)]
    for name in names:
        server.write(f"{folder}/{name}", b"")
    assert sorted(entry.path for entry in connect().entries(with_subfolders=False)) == names


@on(ALL)
@pytest.mark.parametrize("content", [BYTES, b""], ids=["bytes", "empty"])
def test_a_file_is_fetched_byte_for_byte(server, folder, connect, tmp_path, content):
    server.write(f"{folder}/{ODD_NAME}", content)
    source = connect()
    source.fetch(source.find(ODD_NAME), tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == content


@on(ALL)
def test_only_the_listed_version_is_fetched(server, folder, connect, tmp_path):
    server.write(f"{folder}/a.csv", b"old")
    entry = connect().find("a.csv")
    server.write(f"{folder}/a.csv", b"newer")
    with pytest.raises(SourceError, match="changed while it was read"):
        connect().fetch(entry, tmp_path / "copy")


@on(FOLDERS)
def test_put_makes_the_folders_and_never_overwrites(server, folder, connect, tmp_path):
    (file := tmp_path / "file").write_bytes(BYTES)
    source = connect()
    source.put(file, "2026-03-01/a.csv")
    file.write_bytes(b"other")
    with pytest.raises(SourceError, match="already there"):
        source.put(file, "2026-03-01/a.csv")
    assert server.files(folder) == {"2026-03-01/a.csv": BYTES}


@on(FOLDERS)
def test_rename_moves_only_the_listed_version_and_never_overwrites(server, folder, connect):
    for name in (ODD_NAME, "b.csv", "c.csv"):
        server.write(f"{folder}/{name}", name[0].encode())
    source = connect()
    odd, b, c = sorted(source.entries(with_subfolders=False), key=lambda entry: entry.path)
    source.rename(odd, f"{ODD_NAME}.done")
    with pytest.raises(SourceError, match="already there"):
        source.rename(b, f"{ODD_NAME}.done")
    server.write(f"{folder}/c.csv", b"newer")
    with pytest.raises(SourceError, match="changed"):
        source.rename(c, "c.csv.done")
    assert server.files(folder) == {f"{ODD_NAME}.done": b"a", "b.csv": b"b", "c.csv": b"newer"}


@on(FOLDERS)
def test_a_change_whose_answer_was_lost_is_not_made_again(server, folder, connect, tmp_path, monkeypatch):
    def losing_its_answer(change):
        def made(*arguments):
            change(*arguments)
            raise ConnectionResetError

        return made

    (file := tmp_path / "file").write_bytes(b"1")
    source = connect()
    for name in ("put", "rename"):
        monkeypatch.setattr(source._folder_type, name, losing_its_answer(getattr(source._folder_type, name)))
    source.put(file, "a.csv")
    source.rename(source.find("a.csv"), "b.csv")
    assert server.files(folder) == {"b.csv": b"1"}


@on(["s3"])
def test_keys_that_may_not_delete_leave_no_copy(server, folder, connect):
    def refuse(**_):
        raise ClientError({"Error": {"Code": "AccessDenied"}, "ResponseMetadata": {"HTTPStatusCode": 403}}, "")

    server.write(f"{folder}/a.csv", b"1")
    source = connect()
    entry = source.find("a.csv")
    source.idle[0].client.delete_object = refuse
    with pytest.raises(SourceError, match="AccessDenied"):
        source.rename(entry, "b.csv")
    assert server.files(folder) == {"a.csv": b"1"}


@on(REMOTE)
def test_a_connection_that_breaks_is_made_again(server, folder, connect, tmp_path):
    server.write(f"{folder}/a.csv", BYTES)
    entry = connect().find("a.csv")
    with closing(Wire(server.port, [0, 10, 100_000])) as wire:  # The last cuts a download, except in FTP.
        connect(wire.port).fetch(entry, tmp_path / "copy")
    assert ((tmp_path / "copy").read_bytes(), wire.connection_count) == (BYTES, 3 if "Ftp" in repr(server) else 4)


@on(REMOTE)
def test_a_silent_server_is_given_up_on(server, connect):
    with closing(Wire(server.port, itertools.repeat(None))) as wire, pytest.raises(SourceError) as raised:
        connect(wire.port, timeout_seconds=0.1).entries(with_subfolders=False)
    assert (str(raised.value), wire.connection_count) == ("No answer within `timeout_seconds` (tried 4 times)", 4)


@on(REMOTE)
def test_once_a_source_is_down_the_other_files_do_not_wait_for_it(server, folder, connect, tmp_path):
    server.write(f"{folder}/a.csv", b"1")
    entry = connect().find("a.csv")
    with closing(Wire(server.port, itertools.repeat(0))) as wire:
        source = connect(wire.port)
        for _ in range(20):
            with pytest.raises(SourceError, match="tried 4 times"):
                source.fetch(entry, tmp_path / "copy")
    assert wire.connection_count == 5


@on(ALL)
def test_files_land_once_and_a_source_that_cannot_be_listed_is_named_with_its_cause(
    server, folder, project, monkeypatch
):
    monkeypatch.setattr(retrying, "FIRST_WAIT_SECONDS", 0.01)
    server.write(f"{folder}/a.csv", b"id\n1\n")
    good = server.source(f"{folder}/a.csv")
    is_web, absent = type(server).__name__ == "Https", server.source("absent/a.csv")
    absent["uri"] = absent["uri"].replace("://drop/", "://absent/")
    sources = {"absent": absent, "absent_folder": absent | {"uri": absent["uri"].replace("a.csv", "a" * is_web)}}
    causes = {}
    if server.wrong_login:
        sources["refused"], causes["refused"] = good | server.wrong_login[0], server.wrong_login[1]
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        if server.port:
            sources["down"], causes["down"] = server.source("a.csv", unused.getsockname()[1]), "Connection refused"
        sources |= {"single": good, "whole": good if is_web else server.source(f"{folder}/")}
        project.declare(**{name: users("", sources=[source]) for name, source in sources.items()})
        said = project.land()
    assert said[-2:] == ["single: a.csv landed, 1 line", "whole: a.csv landed, 1 line"]
    errors = dict(project.rows("select feed, error from raw.listings where error is not null"))
    assert errors.keys() == sources.keys() - {"single", "whole"}
    assert all(cause in errors[name] for name, cause in causes.items()), errors
    assert all("ends in /" not in error for error in errors.values())
    assert (project.tables_holding("hush", "aHVza"), "hush" in str(said)) == ({}, False)

    assert project.land("single", "whole") == []
    server.write(f"{folder}/a.csv", b"id\n1\n2\n")
    assert project.land("single", "whole")[:1] == ["single: a.csv landed, 2 lines"]
