"""One feed's rows in raw.files: a row for each version that landed, and one for each file that has not."""

from collections import defaultdict
from dataclasses import asdict, dataclass, fields
from typing import Any

from duckdb import DuckDBPyConnection

from firstparty.config.feeds import READ_SETTINGS, Feed
from firstparty.landing import raw
from firstparty.landing.finding import FoundFile
from firstparty.landing.readiness import Outcome


@dataclass(frozen=True)
class Row:
    file_id: int
    first_version_id: int
    source: str
    source_file: str
    uri: str
    stamp: str
    status: str
    reason: str | None
    message: str | None
    content_hash: str | None


@dataclass(frozen=True)
class History:
    """What the ledger knows of a listed file."""

    landed: Row | None  # its latest landed version
    unlanded: Row | None  # its version that failed, waits or was skipped
    namesakes: list[Row]  # the latest landed version of its name in each source, its own first


class Ledger:
    def __init__(self, connection: DuckDBPyConnection, run: raw.Run, name: str, feed: Feed) -> None:
        self.connection, self.run, self.name, self.feed = connection, run, name, feed
        self.rows_by_name: dict[str, list[Row]] = defaultdict(list)
        self.reload()

    def reload(self) -> None:
        """Lookups answer from memory, as of the last call: a listing may have many thousands of known files."""
        columns = ", ".join(field.name for field in fields(Row))
        found = self.connection.execute(f"select {columns} from raw.files where feed = ? order by file_id", [self.name])
        self.rows_by_name.clear()
        for row in (Row(*values) for values in found.fetchall()):
            self.rows_by_name[row.source_file].append(row)

    def rows(self) -> list[Row]:
        return [row for rows in self.rows_by_name.values() for row in rows]

    def history(self, file: FoundFile, content_hash: str | None = None) -> History:
        """Once the file's content is known, it tells apart files of one name whose sources have all moved."""
        rows = self.rows_by_name[file.name]
        latest = [*{row.first_version_id: row for row in rows if row.status == "landed"}.values()]
        landed = self._own(sorted(latest, key=lambda row: row.content_hash != content_hash), file)
        unlanded = self._own([row for row in rows if row.status != "landed"], file)
        return History(landed, unlanded, sorted(latest, key=lambda row: row is not landed))

    def record_landing(self, file: FoundFile, history: History, content_hash: str) -> int:
        settings = self.feed.model_copy(update={"compression": file.source.compression or self.feed.compression})
        return self._write(
            file,
            history,
            status="landed",
            reason=None,
            message=None,
            content_hash=content_hash,
            read_settings=settings.model_dump_json(include=READ_SETTINGS),
            landing_position=raw.next_number(self.connection, "files", "landing_position"),
            landed_at=self.run.started_at,
        )

    def set_aside(self, file: FoundFile, history: History, outcome: Outcome) -> None:
        row = history.unlanded
        if not row or (row.uri, row.stamp, row.reason, row.message) != (
            file.uri,
            file.entry.stamp,
            outcome.reason,
            outcome.message,
        ):
            self._write(file, history, **asdict(outcome))

    def recognise(self, file: FoundFile, landed: Row, unlanded: Row | None) -> None:
        """The file is the version that landed, touched or moved since. It keeps its times, and so its place."""
        with raw.transaction(self.connection):
            self._update(landed.file_id, **_address(file))
            if unlanded:
                self.connection.execute("delete from raw.files where file_id = ?", [unlanded.file_id])

    def give_up(self, row: Row, outcome: Outcome) -> None:
        self._update(row.file_id, run_id=self.run.run_id, **asdict(outcome))

    def _own(self, rows: list[Row], file: FoundFile) -> Row | None:
        """The row at the file's address, else one at a source that the feed has moved away from."""
        declared = [source.uri for source in self.feed.sources]
        here = [row for row in rows if row.uri == file.uri]
        moved = [row for row in rows if row.source not in declared]
        return next(iter(here + moved), None)

    def _write(self, file: FoundFile, history: History, **values: Any) -> int:
        values |= _address(file) | {"modified_at": file.entry.modified_at, "run_id": self.run.run_id}
        if row := history.unlanded:
            # A file that failed or waited keeps its place in the order, even if it was mended meanwhile.
            if row.status == "skipped" and row.stamp != file.entry.stamp:
                values["listed_at"] = self.run.started_at
            self._update(row.file_id, first_version_id=(history.landed or row).first_version_id, **values)
            return row.file_id
        file_id = raw.next_number(self.connection, "files", "file_id")
        raw.insert(
            self.connection,
            "files",
            file_id=file_id,
            first_version_id=history.landed.first_version_id if history.landed else file_id,
            feed=self.name,
            source_file=file.name,
            folder_date=file.folder_date,
            listed_at=self.run.started_at,
            **values,
        )
        return file_id

    def _update(self, file_id: int, **values: Any) -> None:
        assignments = ", ".join(f"{column} = ?" for column in values)
        self.connection.execute(f"update raw.files set {assignments} where file_id = ?", [*values.values(), file_id])


def _address(file: FoundFile) -> dict[str, Any]:
    return {
        "source": file.source.uri,
        "source_position": file.source_position,
        "uri": file.uri,
        "stamp": file.entry.stamp,
    }
