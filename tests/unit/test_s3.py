import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from firstparty.errors import SourceError
from firstparty.sources.base import Entry
from firstparty.sources.s3 import S3Folder
from projects import users


@pytest.fixture
def bucket(s3, request):
    name = request.node.name.replace("_", "-")[:60].strip("-")
    s3.create_bucket(Bucket=name)
    return name


def test_a_listing_goes_past_a_thousand_keys(s3, bucket):
    names = [f"{number:04}.csv" for number in range(1005)]
    for key in [*(f"in/{name}" for name in names), "in/", "in/sub/a.csv", "inner/b.csv"]:
        s3.put_object(Bucket=bucket, Key=key, Body=b"")
    assert [entry.path for entry in S3Folder(f"{bucket}/in/").list(with_subfolders=False)] == names


def test_dated_folders_and_single_files_land_once(project, s3, bucket):
    s3.put_object(Bucket=bucket, Key="in/2026-03-01/a b+é.csv", Body=b"id\n1\n")
    s3.put_object(Bucket=bucket, Key="all.csv", Body=b"id\n2\n")
    project.declare(
        dated=users("", sources=[f"s3://{bucket}/in/"], dated_folders=True),
        single=users("", sources=[f"s3://{bucket}/all.csv"]),
    )
    assert project.land() == ["dated: 2026-03-01/a b+é.csv landed, 1 line", "single: all.csv landed, 1 line"]
    assert project.land() == []


def test_a_missing_bucket_is_not_an_empty_folder(project, s3):
    project.declare(a=users("", sources=["s3://no-such-bucket/in/"]))
    [said] = project.land()
    assert "cannot be listed: NoSuchBucket" in said


def test_only_the_listed_version_is_fetched(s3, bucket, tmp_path):
    s3.put_object(Bucket=bucket, Key="a.csv", Body=b"old")
    folder = S3Folder(f"{bucket}/")
    entry = folder.find("a.csv")
    s3.put_object(Bucket=bucket, Key="a.csv", Body=b"new")
    with pytest.raises(SourceError, match="PreconditionFailed"):
        folder.fetch(entry, tmp_path / "a")


def test_a_busy_server_and_a_broken_download_are_tried_again(monkeypatch, tmp_path):
    answers = [(503, b"", 0), (200, b"who", 5), (200, b"whole", 5)]

    class Unsteady(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, promised_length = answers.pop(0)
            self.send_response(status)
            self.send_header("Content-Length", str(promised_length))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Unsteady) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
        try:
            S3Folder("bucket/").fetch(Entry("a.csv", None, "tag"), tmp_path / "a")
        finally:
            server.shutdown()
    assert ((tmp_path / "a").read_bytes(), answers) == (b"whole", [])
