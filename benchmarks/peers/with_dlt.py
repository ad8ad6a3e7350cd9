"""dlt into DuckDB, merging on the id, with Parquet load files. A user is one row; several values are one JSON cell."""

import os
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import dlt


def user(line: str) -> dict[str, object]:
    user_id, _, body = line.rstrip("\n").partition("^")
    row: dict[str, object] = {"id": user_id}
    for pair in body.split(";"):
        name, _, text = pair.partition(":")
        row[name] = text.split(",") if name == "sports" else text.strip('"')
    return row


def users(path: Path) -> Iterator[list[dict[str, object]]]:
    with path.open() as file:
        while batch := [user(line) for line in islice(file, 10_000)]:
            yield batch


if __name__ == "__main__":
    os.environ["RUNTIME__DLTHUB_TELEMETRY"] = "false"
    with TemporaryDirectory() as scratch:
        destination = dlt.destinations.duckdb(sys.argv[2])
        pipeline = dlt.pipeline("peer", scratch, destination=destination, dataset_name="loaded")
        resource = dlt.resource(users, primary_key="id", write_disposition="merge", max_table_nesting=0)
        pipeline.run(resource(Path(sys.argv[1])), loader_file_format="parquet")
