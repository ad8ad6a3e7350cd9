"""Writes files to `raw`, each whole or not at all. Small ones share a transaction, which costs more than they do."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from firstparty.errors import FileError
from firstparty.landing import raw
from firstparty.landing.sharing import Arrivals
from firstparty.warehouse.sql import transaction

SECONDS_BETWEEN_COMMITS = 1
MAX_COMMIT_SHARE = 0.2  # of the time. A commit of shared lines reads all texts of their feed.
# DuckDB works on so many rows at once, however long they are, and a model holds several copies that cannot spill.
VECTOR_LINES, VECTORS_IN_MEMORY = 2048, 20
INSERT_LINES = "insert into raw.own_lines by name from batch"

Write = tuple[str, dict[str, Any] | pa.Table]  # a statement that reads the table `batch`, with rows for that


class Writer:
    def __init__(self, connection: DuckDBPyConnection, say: Callable[[str], None]) -> None:
        self.connection, self.say = connection, say
        self.finished: list[Write] = []  # of whole files, in no transaction yet
        self.current: list[Write] = []
        self.messages: list[str] = []
        self.numbers: dict[str, int] = {}
        self.has_transaction = False  # which is the current file's alone
        self.arrivals = Arrivals(connection)
        self.commits_at = time.monotonic() + SECONDS_BETWEEN_COMMITS
        self.latest_batches = deque[tuple[int, int]]()  # of the current file: their lines and bytes
        [(self.memory_limit,)] = connection.sql(
            "select parse_formatted_bytes(current_setting('memory_limit'))"
        ).fetchall()

    @contextmanager
    def whole(self) -> Iterator[None]:
        """All that the block writes is stored, by the next commit, or none of it."""
        numbers = self.numbers.copy()
        self.latest_batches.clear()
        try:
            yield
            if self.has_transaction:
                self._send(self.current)
                self.arrivals.store()
        except BaseException:
            self.current, self.numbers = [], numbers
            if self.has_transaction:
                self.has_transaction = False
                self.connection.rollback()
            self.arrivals.drop_after(numbers.get("part_id", 0))
            raise
        if self.has_transaction:
            self.has_transaction = False
            self.connection.commit()
        self.finished += self.current
        self.current = []

    def insert(self, table: str, **row: Any) -> None:
        self.current.append((f"insert into raw.{table} ({', '.join(row)}) from batch", row))

    def update_file(self, file_id: int, **values: Any) -> None:
        assignments = ", ".join(f"{column} = batch.{column}" for column in values)
        statement = f"update raw.files set {assignments} from batch where files.file_id = batch.file_id"
        self.current.append((statement, values | {"file_id": file_id}))

    def wanted(self, batches: Iterator[pa.Table], line_count: int, is_linked: bool) -> Iterator[pa.Table]:
        """All of a part's lines. A preview stops early; `line_count` is that of the file's earlier parts."""
        return batches

    def insert_lines(self, lines: pa.Table, are_shared: bool) -> None:
        self._refuse_too_long(lines)
        if are_shared:
            self.arrivals.add(lines)
            return
        if any(statement == INSERT_LINES for statement, _ in self.current):
            self._catch_up()  # A file of several batches is not held in memory.
        self.current.append((INSERT_LINES, lines))

    def execute(self, sql: str, parameters: Any) -> list[Any]:
        """SQL that sees all that was written before it, but for the shared lines of the current file."""
        self._catch_up()
        return self.connection.execute(sql, parameters).fetchall()

    def next_number(self, table: str, column: str) -> int:
        last = self.numbers.get(column)
        self.numbers[column] = last + 1 if last else raw.next_number(self.connection, table, column)
        return self.numbers[column]

    def report(self, message: str) -> None:
        """Says it when what was written so far is stored."""
        self.messages.append(message)
        if not self.finished or time.monotonic() > self.commits_at:
            self.commit()

    def commit(self) -> None:
        finished, messages, self.finished, self.messages = self.finished, self.messages, [], []
        begun_at = time.monotonic()
        if finished:
            with transaction(self.connection):
                self._send(finished)
                self.arrivals.store()
        self.commits_at = begun_at + max(SECONDS_BETWEEN_COMMITS, (time.monotonic() - begun_at) / MAX_COMMIT_SHARE)
        for message in messages:
            self.say(message)

    def _refuse_too_long(self, lines: pa.Table) -> None:
        """Once landed, they would stop every build, and so every feed."""
        self.latest_batches.append((len(lines), lines["line"].nbytes))
        while sum(count for count, _ in self.latest_batches) > VECTOR_LINES:
            self.latest_batches.popleft()
        if sum(size for _, size in self.latest_batches) * VECTORS_IN_MEMORY > self.memory_limit:
            raise FileError(
                "too_large",
                f"Its lines are too long for the build's memory: {VECTOR_LINES:,} in a row may have "
                f"{self.memory_limit / VECTORS_IN_MEMORY / 1e6:,.0f} MB. Raise `FIRSTPARTY_MEMORY_LIMIT`.",
            )

    def _catch_up(self) -> None:
        if not self.has_transaction:
            self.commit()
            self.connection.begin()
            self.has_transaction = True
        self._send(self.current)

    def _send(self, writes: list[Write]) -> None:
        batches = defaultdict(list)
        for statement, rows in writes:
            batches[statement].append(rows)
        writes.clear()
        for statement, batch in batches.items():
            table = pa.concat_tables(batch) if statement == INSERT_LINES else pa.Table.from_pylist(batch)
            self.connection.register("batch", table).execute(statement)
