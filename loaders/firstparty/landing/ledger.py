"""One feed's rows in raw.files: a row for each version that landed, and one for each file that has not."""

from collections import defaultdict
from dataclasses import asdict, dataclass, fields
from typing import Any

from duckdb import DuckDBPyConnection

from firstparty.config.feeds import Feed
from firstparty.config.reading import READ_SETTINGS
from firstparty.landing import raw
from firstparty.landing.finding import FoundFile
from firstparty.landing.readiness import Outcome
from firstparty.warehouse.opening import has_table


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
    is_retracted: bool


@dataclass(frozen=True)
class History:
    """What the ledger knows of a listed file. A retracted version counts only for knowing it again."""

    landed: Row | None  # its latest landed version
    unlanded: Row | None  # its version that failed, waits or was skipped
    retracted: Row | None  # its retracted version, unless a later one has landed
    namesakes: list[Row]  # the `landed` and `retracted` of its name in each source, its own first

    @property
    def first_version_id(self) -> int | None:
        row = self.landed or self.retracted or self.unlanded
        return row.first_version_id if row else None


class Ledger:
    def __init__(self, connection: DuckDBPyConnection, run: raw.Run, name: str, feed: Feed) -> None:
        self.connection, self.run, self.name, self.feed = connection, run, name, feed
        self.rows_by_name: dict[str, list[Row]] = defaultdict(list)
        self.refresh()

    def refresh(self) -> None:
        """Lookups answer from memory, as of the last call: a listing may have many thousands of known files."""
        retractions = raw.retractions(self.connection)
        self.rows_by_name.clear()
        for row in raw.files_of(self.connection, self.name):
            row["is_retracted"] = row["file_id"] in retractions
            self.rows_by_name[row["source_file"]].append(Row(**{field.name: row[field.name] for field in fields(Row)}))

    def rows(self) -> list[Row]:
        return [row for rows in self.rows_by_name.values() for row in rows]

    def history(self, file: FoundFile, content_hash: str | None = None) -> History:
        """Once the file's content is known, it tells apart files of one name whose sources have all moved."""
        rows = self.rows_by_name[file.name]
        all_landed = _latest([row for row in rows if row.status == "landed" and not row.is_retracted], content_hash)
        decided = _latest([row for row in rows if row.status == "landed" or row.is_retracted], content_hash)
        all_retracted = [row for row in decided if row.is_retracted]
        landed, retracted = self._own(all_landed, file), self._own(all_retracted, file)
        unlanded = self._own([row for row in rows if row.status != "landed" and not row.is_retracted], file)
        namesakes = sorted(all_landed + all_retracted, key=lambda row: row not in (landed, retracted))
        return History(landed, unlanded, retracted, namesakes)

    def record_landing(self, file: FoundFile, history: History, content_hash: str) -> int:
        return self._write(
            file,
            history,
            status="landed",
            reason=None,
            message=None,
            content_hash=content_hash,
            read_settings=self._read_settings(file),
            landing_position=raw.next_number(self.connection, "files", "landing_position"),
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
        self.connection.execute(query, [file_id, old.file_id])
        return file_id

    def record_rereading(self, file: FoundFile, row: Row) -> int:
        self._update(row.file_id, read_settings=self._read_settings(file))
        return row.file_id

    def set_aside(self, file: FoundFile, history: History, outcome: Outcome, content_hash: str | None = None) -> None:
        values = asdict(outcome) | {"content_hash": content_hash, "uri": file.uri, "stamp": file.stamp}
        if any(getattr(history.unlanded, column, None) != value for column, value in values.items()):
            self._write(file, history, **values)

    def recognise(self, file: FoundFile, known: Row, unlanded: Row | None) -> None:
        """The file is a known version, touched or moved since. It keeps its times, and so its place."""
        with raw.transaction(self.connection):
            self._update(known.file_id, **_address(file))
            if unlanded:
                self.connection.execute("delete from raw.files where file_id = ?", [unlanded.file_id])
                # The next file may get its id, and must not inherit its approval.
                if has_table(self.connection, "raw", "decisions"):
                    self.connection.execute("delete from raw.decisions where file_id = ?", [unlanded.file_id])

    def give_up(self, row: Row, outcome: Outcome) -> None:
        self._update(row.file_id, run_id=self.run.run_id, **asdict(outcome))

    def _read_settings(self, file: FoundFile) -> str:
        settings = self.feed.model_copy(update={"compression": file.source.compression or self.feed.compression})
        return settings.model_dump_json(include={*READ_SETTINGS, "linked_files"})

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
            if row.status == "skipped" and row.stamp != file.stamp:
                values["listed_at"] = self.run.started_at
            self._update(row.file_id, first_version_id=history.first_version_id, **values)
            return row.file_id
        file_id = raw.next_number(self.connection, "files", "file_id")
        raw.insert(
            self.connection,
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

    def _update(self, file_id: int, **values: Any) -> None:
        assignments = ", ".join(f"{column} = ?" for column in values)
        self.connection.execute(f"update raw.files set {assignments} where file_id = ?", [*values.values(), file_id])


def _latest(rows: list[Row], content_hash: str | None) -> list[Row]:
    """The last of these versions of each file; first those with this content."""
    return sorted(
        {row.first_version_id: row for row in rows}.values(), key=lambda row: row.content_hash != content_hash
    )


def _address(file: FoundFile) -> dict[str, Any]:
    return {
        "source": file.source.uri,
        "source_position": file.source_position,
        "uri": file.uri,
        "stamp": file.stamp,
    }
