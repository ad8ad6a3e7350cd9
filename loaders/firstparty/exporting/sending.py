"""Sends one export, so that its receiver ends with the right rows whatever is killed when."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import duckdb

from firstparty.building.graph import digest
from firstparty.clock import utc_now
from firstparty.config.exports import Export
from firstparty.errors import ExportError, SourceError, WarehouseError
from firstparty.exporting import ledger
from firstparty.exporting.batches import Batch, Prepare, batch_of_changes, full_batch, key_of, numbered_files
from firstparty.exporting.holds import doubt_about
from firstparty.exporting.ledger import Sent
from firstparty.exporting.printing import CHANGES
from firstparty.exporting.rows import Tables
from firstparty.exporting.writing import write
from firstparty.landing import raw
from firstparty.sources.access import Access
from firstparty.sources.source import Source, opened
from firstparty.warehouse.opening import file_of
from firstparty.warehouse.scratch import scratch_folder
from firstparty.warehouse.sql import count_rows, transaction

STOPPED = "It was stopped before it ended. The next export makes up for it."

Store = Callable[[str], None]  # makes the connection's commits for an export last


@dataclass(frozen=True)
class Wishes:
    is_dry: bool = False
    approves: bool = False
    resends: bool = False


@dataclass(frozen=True)
class Outcome:
    export: str
    status: str
    message: str | None = None
    rows_added: int = 0
    rows_changed: int = 0
    rows_removed: int = 0
    files: list[str] = field(default_factory=list)
    details: str | None = None  # may quote a value, and so is not stored


class Sending:
    def __init__(self, tables: Tables, folder: Path, name: str, export: Export, wishes: Wishes, store: Store) -> None:
        self.tables, self.connection, self.folder, self.store = tables, tables.connection, folder, store
        self.name, self.export, self.wishes, self.started_at = name, export, wishes, utc_now()
        self.sent = Sent.read(self.connection, name)
        address = Access.to(export.to, folder).address
        self.receiver = digest(address.scheme, address.server, address.folder, export.format)
        self.row_identity = json.dumps([export.mode, export.layout, sorted(map(str.lower, key_of(export)))])

    @cached_property
    def warning(self) -> str | None:
        return self.tables.warning(self.export)

    def carry_out(self, hold: str | None) -> Outcome:
        try:
            if hold:
                raise ExportError("held", hold)
            return self._try() if self.wishes.is_dry else self._send()
        except ExportError as error:
            outcome = Outcome(self.name, error.status, str(error))
        except SourceError as error:
            outcome = Outcome(self.name, "failed", f"{self.export.to.uri}: {error}.")
        except (duckdb.Error, OSError, WarehouseError) as error:
            outcome = Outcome(self.name, "failed", "Its rows could not be read or written.", details=str(error))
        if not self.wishes.is_dry:
            with transaction(self.connection):
                self._record(outcome)
            self.store(self.name)
        return outcome

    def _try(self) -> Outcome:
        def count(_: str, tables: dict[str, str]) -> dict[str, int]:
            return {table: count_rows(self.connection, sql) for table, sql in tables.items()}

        try:
            return self._outcome(self._plan(ledger.TRIAL, self.sent.last_number + 1, count))
        finally:
            self.connection.execute(f"drop table if exists {ledger.TRIAL}")

    def _send(self) -> Outcome:
        connection, name, export = self.connection, self.name, self.export
        with opened([export.to], self.folder) as [source], scratch_folder(file_of(connection)) as scratch:
            with transaction(connection):
                if self._goes_on():
                    ledger.take_in_doubts(connection, name, key_of(export))
                else:
                    ledger.forget(connection, name)
                number = self._free_number(source)
                batch = self._plan(
                    ledger.next_table(name), number, lambda file, sql: write(connection, export, sql, scratch / file)
                )
                last_number = number if batch.files and export.mode == "changes" else self.sent.last_number
                begun = replace(self.sent, last_number=last_number, row_identity=self.row_identity)
                begun.write(connection)
                self._record(Outcome(name, "failed", STOPPED))
            self.store(name)
            for file in batch.files:
                with self._undone_unless_begun(source, file, is_first=file == batch.files[0]):
                    self._put(source, scratch / file)
        outcome = self._outcome(batch)
        with transaction(connection):
            ledger.confirm(connection, name)
            done = replace(begun, run_id=ledger.last_run_id(connection), row_counts=batch.row_counts)
            replace(done, receiver=self.receiver, purpose=export.requires_consent).write(connection)
            self._record(outcome)
        self.store(name)
        return outcome

    def _plan(self, draft: str, number: int, prepare: Prepare) -> Batch:
        name, export = self.name, self.export
        if export.mode == "full":
            batch = full_batch(self.tables, name, export, draft, prepare)
        else:
            sent = ledger.sent_rows(self.connection, name, key_of(export)) if self._goes_on() else None
            resends = self.wishes.resends or (self.receiver != self.sent.receiver and not export.to.unset_variables)
            batch = batch_of_changes(self.tables, self._stem(number), export, draft, prepare, sent, resends)
        hold = doubt_about(self.sent, export, batch, self.warning)
        if hold and not self.wishes.approves:
            raise ExportError("held", hold)
        return batch

    def _goes_on(self) -> bool:
        """Whether its rows can be compared with those that were kept."""
        if self.sent.row_identity in ("", self.row_identity):
            return True
        if self.export.mode == "changes" and self.sent.last_number and not self.wishes.resends:
            raise ExportError(
                "failed",
                "Its `key`, `layout` or `mode` is not the one with which it was last sent, so nobody could tell which "
                f"rows to remove. {self._starting_over()}",
            )
        return False

    def _free_number(self, source: Source) -> int:
        number = self.sent.last_number + 1
        while self.export.mode == "changes":
            names = numbered_files(self._stem(number), self.export).values()
            if not (taken := next(filter(source.find, names), None)):
                break
            if not self.wishes.resends:
                raise ExportError(
                    "failed",
                    f"{self.export.to.uri}{taken} is there already, and this warehouse does not know what it holds. "
                    f"{self._starting_over()}",
                )
            number += 1
        return number

    def _starting_over(self) -> str:
        return f"To start over, have the receiver empty its list, then `firstparty export {self.name} --resend`."

    def _stem(self, number: int) -> str:
        return f"{self.name}_{number:06}"

    def _put(self, source: Source, file: Path) -> None:
        if self.export.format == "duckdb":  # A client's log would be replayed onto the new file.
            source.access.local(f"{source.access.address.folder}{file.name}.wal").unlink(missing_ok=True)
        source.replace(file, file.name, f".{self.name}.part")

    @contextmanager
    def _undone_unless_begun(self, source: Source, file: str, is_first: bool) -> Iterator[None]:
        """If the first file is refused, the receiver has nothing new, and the number is free again."""
        try:
            yield
        except SourceError:
            with suppress(SourceError):
                if is_first and not source.find(file):
                    with transaction(self.connection):
                        self.connection.execute(f"drop table {ledger.next_table(self.name)}")
                        self.sent.write(self.connection)
            raise

    def _outcome(self, batch: Batch) -> Outcome:
        added, changed, removed = (batch.counts[change] for change in CHANGES)
        files = [self.export.to.uri + file for file in batch.files]
        return Outcome(self.name, "sent", self.warning, added, changed, removed, files)

    def _record(self, outcome: Outcome) -> None:
        query = "delete from raw.export_runs where export = ? and exported_at = ?"
        self.connection.execute(query, [self.name, self.started_at])
        row = {name: value for name, value in vars(outcome).items() if name not in ("files", "details")}
        raw.insert(self.connection, "export_runs", exported_at=self.started_at, **row)
