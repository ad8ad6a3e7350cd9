"""What is particular to web sources."""

import gzip
import zlib
from http.server import BaseHTTPRequestHandler

import pytest

from firstparty.formats import spool
from firstparty.formats.streams import zstd
from firstparty.sources import source as retrying
from projects import users
from servers.base import serving

ONE, TWO = b"id\n1\n", b"id\n1\n2\n"
MARCH = "Sun, 01 Mar 2026 10:00:00 GMT"


class Scripted(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers))
        status, headers, body = self.server.answers.pop(0)
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def web(project, monkeypatch):
    monkeypatch.setattr(retrying, "FIRST_WAIT_SECONDS", 0.01)
    with serving(Scripted, answers=[], asked=[]) as server:

        def declare(path="a.csv", login="", **options):
            source = {"uri": f"http://{login}127.0.0.1:{server.server_port}/{path}"} | options
            project.declare(a=users("", sources=[source]))

        def land(*answers):
            server.answers += answers
            said = project.land()
            assert server.answers == []
            return [line.removeprefix("a: ") for line in said]

        server.declare, server.land = declare, land
        declare()
        yield server


@pytest.mark.parametrize(
    ("validator", "condition", "value"),
    [("ETag", "If-None-Match", 'W/"1"'), ("Last-Modified", "If-Modified-Since", MARCH)],
)
def test_a_known_file_is_asked_for_only_if_it_has_changed(web, validator, condition, value):
    assert web.land((200, {validator: value}, ONE)) == ["a.csv landed, 1 line"]
    assert web.land((304, {}, b"")) == web.land((200, {validator: value}, ONE)) == []
    assert web.land((200, {validator: value.replace("1", "2")}, TWO)) == ["a.csv landed, 2 lines"]
    assert [headers[condition] for _, headers in web.asked] == [None, value, value, value]


def test_a_file_without_a_validator_is_known_by_its_content(web):
    said = [web.land((200, {}, body)) for body in (ONE, ONE, TWO)]
    assert said == [["a.csv landed, 1 line"], [], ["a.csv landed, 2 lines"]]


def test_a_busy_server_is_tried_again_when_it_says_and_a_refusal_is_not(web, monkeypatch):
    waits = []
    monkeypatch.setattr(retrying.Source, "_pause", lambda _, seconds: waits.append(seconds))
    busy = [(503, {}, b""), (500, {}, b""), (429, {"Retry-After": "3"}, b"")]
    assert web.land(*busy, (200, {}, ONE)) == ["a.csv landed, 1 line"]
    assert 0.01 <= waits[0] < waits[1] < 1 and 3 <= waits[2] <= 5
    monkeypatch.setenv("VERSION", "1")
    web.declare(headers={"Version": "${VERSION}", "Page": "4"})
    assert web.land((401, {}, b""))[0].endswith("cannot be listed: HTTP 401 Unauthorized")


def test_a_file_that_has_gone_is_not_taken_for_no_news(web):
    web.land((200, {}, ONE))
    assert web.land(*[(404, {}, b"")] * 2)[0].endswith("cannot be listed: HTTP 404 Not Found")


def test_a_download_that_keeps_breaking_off_lands_nothing(web, project):
    [said] = web.land(*[(200, {"Content-Length": 99}, ONE)] * 5)
    assert said == "a.csv failed (unreadable). It cannot be fetched: The connection broke off (tried 4 times)."
    assert project.rows("from raw.lines") == []


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz"])
def test_a_packed_answer_is_unpacked_once(web, name):
    web.declare(name)
    assert web.land((200, {"Content-Encoding": "gzip"}, gzip.compress(ONE))) == [f"{name} landed, 1 line"]


def test_a_renewed_signature_is_the_same_file_and_is_stored_nowhere(web, project):
    for signature, expected in [("hush1", ["my file.csv.gz landed, 1 line"]), ("hush2", [])]:
        web.declare(f"in/my%20file.csv.gz?sig={signature}%2B", login="ana:hush@")
        assert web.land((200, {}, gzip.compress(ONE, mtime=0))) == expected
    path, headers = web.asked[-1]
    assert (path, headers["Authorization"]) == ("/in/my%20file.csv.gz?sig=hush2%2B", "Basic YW5hOmh1c2g=")
    assert project.tables_holding("hush") == {}


def test_a_key_in_the_name_is_not_the_files_name(web, project, monkeypatch):
    monkeypatch.setenv("KEY", "hush")
    web.declare("${KEY}.csv")
    assert (web.land((200, {}, ONE)), web.asked[0][0]) == (["${KEY}.csv landed, 1 line"], "/hush.csv")


def test_headers_do_not_follow_a_redirect_to_another_server_and_its_address_is_not_shown(web):
    web.declare(headers={"X-Key": "${SECRET}"}, login="ana:hush@")
    with serving(Scripted, answers=[(200, {}, ONE), (403, {}, b"")], asked=[]) as other:
        moved = (302, {"Location": f"http://127.0.0.1:{other.server_port}/b.csv?sig=hush"}, b"")
        said = web.land((302, {"Location": "/b.csv"}, b""), moved) + web.land(moved)
    assert [bool(headers["X-Key"] and headers["Authorization"]) for _, headers in web.asked] == [True] * 3
    assert [headers["X-Key"] or headers["Authorization"] for _, headers in other.asked] == [None] * 2
    assert (said[0], "HTTP 403" in said[1], "hush" in said[1]) == ("a.csv landed, 1 line", True, False)


def test_a_header_that_cannot_be_sent_is_not_quoted(web):
    web.declare(headers={"X-Key": "hush\nhush"})
    assert web.land()[0].endswith("The request failed: InvalidHeader")


GZIP = {"Content-Encoding": "gzip", "ETag": '"1"'}
MANY = b"id\n" + b"".join(b"%d\n" % number for number in range(5000))
PAGE = b"\n<!DOCTYPE html>\n<html><body>Sign in</body></html>"
HTML = {"Content-Type": "text/html; charset=utf-8"}


@pytest.mark.parametrize(
    ("coding", "body"),
    [
        ("X-Gzip", gzip.compress(ONE)),
        ("deflate", zlib.compress(ONE)),
        ("zstd", zstd.compress(ONE)),
        ("deflate, gzip", gzip.compress(zlib.compress(ONE))),
        ("UTF-8", ONE),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_content_encoding_is_undone(web, coding, body):
    assert web.land((200, {"Content-Encoding": coding}, body)) == ["a.csv landed, 1 line"]


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz"])
@pytest.mark.parametrize("end", [0, 3000, -4])
def test_a_packed_answer_that_ends_early_lands_nothing_and_is_asked_for_again(web, name, end):
    web.declare(name)
    [said] = web.land(*[(200, GZIP, gzip.compress(MANY)[:end])] * 5)
    assert said.endswith("ends early or is damaged (tried 4 times).")
    assert web.land((304, {}, b""), (200, GZIP, gzip.compress(MANY))) == [f"{name} landed, 5,000 lines"]


@pytest.mark.parametrize("times", [1, 2])
@pytest.mark.parametrize("place", ["source", "feed", "name"])
def test_a_gzip_file_lands_whether_or_not_its_content_encoding_is_its_own_packing(web, project, place, times):
    name, setting = "a.gz" if place == "name" else "export", {"compression": "gzip"}
    source = {"uri": f"http://127.0.0.1:{web.server_port}/{name}"} | (setting if place == "source" else {})
    project.declare(a=users("", sources=[source], **(setting if place == "feed" else {})))
    body = gzip.compress(gzip.compress(ONE) if times == 2 else ONE)
    assert web.land((200, GZIP, body)) == [f"{name} landed, 1 line"]


@pytest.mark.parametrize(("settings", "words"), [({"max_file_gb": 0.001}, "`max_file_gb`"), ({}, "500 times its size")])
def test_an_answer_that_expands_too_far_is_refused_as_it_does(web, project, monkeypatch, settings, words):
    written, write = [], spool.Spool.write
    monkeypatch.setattr(spool, "BYTES_AT_ANY_RATIO", 2_000_000)
    monkeypatch.setattr(spool.Spool, "write", lambda self, data: written.append(write(self, data)))
    project.declare(a=users("", sources=[f"http://127.0.0.1:{web.server_port}/a.csv"], **settings))
    [said] = web.land((200, GZIP, gzip.compress(bytes(10_000_000)) * 1000))
    assert ("failed (too_large)" in said, words in said, sum(written) < 100_000_000) == (True, True, True)


@pytest.mark.parametrize("page", [(200, HTML, PAGE), (200, HTML | GZIP, gzip.compress(PAGE))], ids=["plain", "packed"])
def test_a_sign_in_page_is_no_file(web, project, page):
    assert "cannot be listed: It redirects to a web page" in web.land((302, {"Location": "/in"}, b""), page)[0]
    assert "cannot be listed: It answers with a web page" in web.land(page)[0]
    assert project.rows("from raw.files") == []


def test_a_sign_in_page_that_is_older_than_the_file_is_not_taken_for_no_news(web):
    web.land((200, {"Last-Modified": MARCH}, ONE))
    moved = (302, {"Location": "/in"}, b"")
    assert "redirects to a web page" in web.land(moved, (304, {}, b""), moved, (200, HTML, PAGE))[0]


def test_a_file_that_is_only_called_html_lands(web):
    assert web.land((302, {"Location": "/export.php"}, b""), (200, HTML, MANY)) == ["a.csv landed, 5,000 lines"]


def test_a_cookie_follows_redirects_within_the_server_and_no_others(web):
    web.declare(headers={"Cookie": "session=hush; step=1"})
    with serving(Scripted, answers=[(302, {"Location": "/d"}, b""), (200, {}, ONE)], asked=[]) as other:
        away = (302, {"Location": f"http://127.0.0.1:{other.server_port}/c"}, b"")
        assert web.land((302, {"Location": "/b", "Set-Cookie": "step=2"}, b""), away) == ["a.csv landed, 1 line"]
    assert [headers["Cookie"] for _, headers in web.asked] == ["session=hush; step=1", "session=hush; step=2"]
    assert ["hush" in str(headers) for _, headers in other.asked] == [False] * 2
