"""Writes one feed's rows in raw.files: a row for each version that landed, and one for each file that has not."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from firstparty.config.feeds import Feed
from firstparty.landing import raw
from firstparty.landing.finding import FoundFile
from firstparty.landing.known import History, KnownFiles, Row
from firstparty.landing.readiness import Outcome
from firstparty.landing.unfinished import is_inside_a_line, starts_with
from firstparty.landing.writer import Writer


class Ledger(KnownFiles):
    def __init__(self, writer: Writer, run: raw.Run, name: str, feed: Feed) -> None:
        super().__init__(writer.connection, name, feed)
        self.writer, self.connection, self.run = writer, writer.connection, run

    def refresh(self) -> None:
        self.writer.commit()
        self.read(self.connection)

    def record_landing(self, file: FoundFile, history: History, content_hash: str, path: Path) -> int:
        """Where no setting says what new content under a landed name is, it notes that for the rule delivery_holds."""
        old, notes = history.landed, {}
        if old and old.content_hash != content_hash and not (file.folder_date or self.feed.changed_files):
            completes = is_inside_a_line(path, old.byte_count or 0) and starts_with(
                path, old.byte_count, old.content_hash
            )
            completed_place_id = (old.completes_place_id or old.place_id) if completes else None
            notes = {"landed_as_change": True, "completes_place_id": completed_place_id}
        return self._write(file, history, **self._landed(file, content_hash, path), **notes)

    def record_filling(self, file: FoundFile, history: History, content_hash: str, path: Path, empty: Row) -> int:
        """The version after one of no bytes takes its place, as a mended file does."""
        place = {"place_id": empty.place_id, "listed_at": empty.listed_at}
        return self._write(file, history, **self._landed(file, content_hash, path), **place)

    def record_replacement(self, file: FoundFile, history: History, content_hash: str, path: Path, old: Row) -> int:
        """A new version, with the times and the place of the old one."""
        return self._write(file, history, **self._landed(file, content_hash, path), **self._place_of(old, file, path))

    def record_move(self, file: FoundFile, row: Row, path: Path, old: Row) -> int:
        """The same for a version that has landed, in a place of its own."""
        values = self._landed(file, row.content_hash, path) | self._place_of(old, file, path)
        self.writer.update_file(row.file_id, **values, landed_as_change=False, run_id=self.run.run_id)
        return row.file_id

    def record_rereading(self, file: FoundFile, row: Row) -> int:
        self.writer.update_file(row.file_id, read_settings=self._read_settings(file))
        return row.file_id

    def set_aside(self, file: FoundFile, history: History, outcome: Outcome, content_hash: str | None = None) -> None:
        values = asdict(outcome) | {"content_hash": content_hash, "uri": file.uri, "stamp": file.stamp}
        if any(getattr(history.unlanded, column, None) != value for column, value in values.items()):
            with self.writer.whole():
                self._write(file, history, **values)

    def recognise(self, file: FoundFile, known: Row, unlanded: Row | None) -> None:
        """The file is a known version, touched or moved since. It keeps its times, and so its place."""
        with self.writer.whole():
            self.writer.update_file(known.file_id, **_address(file))
            if unlanded:
                self.writer.execute("delete from raw.files where file_id = ?", [unlanded.file_id])
                # The next file may get its id, and must not inherit its approval.
                self.writer.execute("delete from raw.decisions where file_id = ?", [unlanded.file_id])

    def give_up(self, row: Row, outcome: Outcome) -> None:
        with self.writer.whole():
            self.writer.update_file(row.file_id, run_id=self.run.run_id, **asdict(outcome))

    def _landed(self, file: FoundFile, content_hash: str | None, path: Path) -> dict[str, Any]:
        return {
            "status": "landed",
            "reason": None,
            "message": None,
            "content_hash": content_hash,
            "byte_count": path.stat().st_size,
            "read_settings": self._read_settings(file),
            "landing_position": self.writer.next_number("files", "landing_position"),
            "landed_at": self.run.started_at,
        }

    def _place_of(self, old: Row, file: FoundFile, path: Path) -> dict[str, Any]:
        # No transaction may be dated after its delivery, so a log of several days that has grown keeps its own time.
        is_log = self.feed.max_txn_age_days and starts_with(path, old.byte_count, old.content_hash)
        modified_at = file.entry.modified_at if is_log else old.modified_at
        return {"place_id": old.place_id, "listed_at": old.listed_at, "modified_at": modified_at}

    def _read_settings(self, file: FoundFile) -> str:
        return self.feed.for_source(file.source).main_read_settings()

    def _write(self, file: FoundFile, history: History, **values: Any) -> int:
        values = _address(file) | {"modified_at": file.entry.modified_at, "run_id": self.run.run_id} | values
        if row := history.unlanded:
            # A file that failed or waited keeps its place in the order, even if it was mended meanwhile.
            if row.status == "skipped" and row.stamp != file.stamp:
                values.setdefault("listed_at", self.run.started_at)
            self.writer.update_file(row.file_id, first_version_id=history.first_version_id, **values)
            return row.file_id
        file_id = self.writer.next_number("files", "file_id")
        self.writer.insert(
            "files",
            file_id=file_id,
            first_version_id=history.first_version_id or file_id,
            feed=self.name,
            source_file=file.name,
            folder_date=file.folder_date,
            **{"listed_at": self.run.started_at} | values,
        )
        return file_id


def _address(file: FoundFile) -> dict[str, Any]:
    return {
        "source": file.source.uri,
        "source_position": file.source_position,
        "uri": file.uri,
        "stamp": file.stamp,
    }
