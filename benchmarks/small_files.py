"""Times the import of many small S3 files against a plain boto3 loop: python benchmarks/small_files.py"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import boto3
import click
import data
import yaml
from agreement import require_equal
from measuring import CARET_USERS, measure, rows

LINES_PER_FILE = 10


@contextmanager
def s3_server() -> Iterator[Any]:
    """A client of a moto server, which has a process of its own."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    for name in [name for name in os.environ if name.startswith(("AWS_", "FIRSTPARTY_"))]:
        del os.environ[name]
    os.environ.update(
        AWS_ENDPOINT_URL=f"http://127.0.0.1:{port}",
        AWS_ACCESS_KEY_ID="dummy",
        AWS_SECRET_ACCESS_KEY="dummy",
        AWS_DEFAULT_REGION="us-east-1",
        AWS_EC2_METADATA_DISABLED="true",
    )
    command = [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not _is_listening(port):
                time.sleep(0.1)
            yield boto3.client("s3")
        finally:
            server.terminate()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def download(s3: Any, folder: Path) -> float:
    started = time.perf_counter()
    for page in s3.get_paginator("list_objects_v2").paginate(Bucket="drop"):
        for item in page["Contents"]:
            (folder / item["Key"]).write_bytes(s3.get_object(Bucket="drop", Key=item["Key"])["Body"].read())
    return time.perf_counter() - started


@click.command()
@click.option("--files", "file_count", default=5000, show_default=True)
def main(file_count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as downloads, s3_server() as s3:
        folder = Path(scratch)
        measure(folder, "firstparty", "init", ".", "--empty")
        (folder / "feeds.yml").write_text(
            yaml.safe_dump({"feeds": {"users": CARET_USERS | {"sources": ["s3://drop/"]}}})
        )
        s3.create_bucket(Bucket="drop")
        measure(folder, "firstparty", "run")  # so that dbt has parsed the project
        fixed = measure(folder, "firstparty", "run", "--force").seconds
        data.users(folder / "users.txt", file_count * LINES_PER_FILE)
        with (folder / "users.txt").open("rb") as lines:
            for number in range(file_count):
                s3.put_object(Bucket="drop", Key=f"users_{number:05}.txt", Body=b"".join(islice(lines, LINES_PER_FILE)))

        plain, whole = download(s3, Path(downloads)), measure(folder, "firstparty", "run").seconds
        profiles = rows(folder / "warehouse.duckdb", "select count(*) from profiles")
        require_equal("profiles", profiles, [(file_count * LINES_PER_FILE,)])
        click.echo(f"{file_count:,} files of {LINES_PER_FILE} lines, {os.cpu_count()} cores")
        click.echo(f"boto3 loop                 {plain:5.1f} s")
        click.echo(f"a build without files      {fixed:5.1f} s")
        click.echo(f"firstparty run, all files  {whole:5.1f} s")
        click.echo(f"firstparty run, none new   {measure(folder, 'firstparty', 'run').seconds:5.1f} s")
        click.echo(f"The files cost {(whole - fixed) / plain:.2f} times the loop.")


if __name__ == "__main__":
    main()
