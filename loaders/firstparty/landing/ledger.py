"""Writes one feed's rows in raw.files: a row for each version that landed, and one for each file that has not."""

from dataclasses import asdict
from typing import Any

from firstparty.config.feeds import Feed
from firstparty.config.reading import READ_SETTINGS
from firstparty.landing import raw
from firstparty.landing.finding import FoundFile
from firstparty.landing.known import History, KnownFiles, Row
from firstparty.landing.readiness import Outcome
from firstparty.landing.writer import Writer


class Ledger(KnownFiles):
    def __init__(self, writer: Writer, run: raw.Run, name: str, feed: Feed) -> None:
        super().__init__(writer.connection, name, feed)
        self.writer, self.connection, self.run = writer, writer.connection, run

    def refresh(self) -> None:
        self.writer.commit()
        self.read(self.connection)

    def record_landing(self, file: FoundFile, history: History, content_hash: str) -> int:
        return self._write(
            file,
            history,
            status="landed",
            reason=None,
            message=None,
            content_hash=content_hash,
            read_settings=self._read_settings(file),
            landing_position=self.writer.next_number("files", "landing_position"),
            landed_at=self.run.started_at,
        )

    def record_replacement(self, file: FoundFile, history: History, content_hash: str, old: Row) -> int:
        """A new version, with the times and the place of the old one."""
        file_id = self.record_landing(file, history, content_hash)
        query = """
            update raw.files as new
            set place_id = coalesce(old.place_id, old.file_id), listed_at = old.listed_at, modified_at = old.modified_at
            from raw.files as old where new.file_id = ? and old.file_id = ?
        """
        self.writer.execute(query, [file_id, old.file_id])
        return file_id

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

    def _read_settings(self, file: FoundFile) -> str:
        settings = self.feed.model_copy(update={"compression": file.source.compression or self.feed.compression})
        return settings.model_dump_json(include={*READ_SETTINGS, "linked_files"})

    def _write(self, file: FoundFile, history: History, **values: Any) -> int:
        values |= _address(file) | {"modified_at": file.entry.modified_at, "run_id": self.run.run_id}
        if row := history.unlanded:
            # A file that failed or waited keeps its place in the order, even if it was mended meanwhile.
            if row.status == "skipped" and row.stamp != file.stamp:
                values["listed_at"] = self.run.started_at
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
            listed_at=self.run.started_at,
            **values,
        )
        return file_id


def _address(file: FoundFile) -> dict[str, Any]:
    return {
        "source": file.source.uri,
        "source_position": file.source_position,
        "uri": file.uri,
        "stamp": file.stamp,
    }
