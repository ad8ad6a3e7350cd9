"""Has DuckDB read a file, so that no row passes through Python by itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

BATCH_ROWS = 2048


@contextmanager
def reader() -> Iterator[duckdb.DuckDBPyConnection]:
    """One thread reads no further ahead than it is asked to, which keeps memory flat."""
    with duckdb.connect(config={"threads": 1, "temp_directory": "", "enable_external_file_cache": False}) as connection:
        yield connection


def as_pattern(path: Path) -> str:
    """DuckDB takes a path for a pattern."""
    return "".join(f"[{sign}]" if sign in "*?[" else sign for sign in str(path.absolute()))


def texts_of(relation: duckdb.DuckDBPyRelation) -> Iterator[pa.Array]:
    for batch in relation.to_arrow_reader(BATCH_ROWS):
        yield batch.column(0)
