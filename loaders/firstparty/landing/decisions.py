"""Finds the file versions that approve, retract or reload means, and records the decision."""

from dataclasses import dataclass
from datetime import date

from duckdb import DuckDBPyConnection

from firstparty.config.problems import unknown
from firstparty.errors import CallError
from firstparty.landing import raw
from firstparty.landing.unfinished import EMPTY_HASH
from firstparty.request import Request
from firstparty.warehouse.sql import has_table, transaction

MAX_NAMES_TO_OFFER = 20
COPIED_COLUMNS = ("file_id", "first_version_id", "source_file", "uri", "folder_date", "status", "reason")


@dataclass(frozen=True)
class Version:
    file_id: int
    first_version_id: int
    place_id: int  # shared by versions that replace each other
    source_file: str
    uri: str
    folder_date: date | None
    status: str  # as the loaders left it
    reason: str | None
    retracted_in: int | None  # the run
    is_held: bool  # as of the last build
    is_empty: bool
    is_pruned: bool
    is_sealed: bool = False  # lines that it made needless are pruned
    is_gutted: bool = False  # it has lost accepted lines, or all


def decide(connection: DuckDBPyConnection, run: raw.Run, request: Request) -> bool:
    """Returns whether there was anything to approve or retract."""
    chosen = choose(connection, request)
    with transaction(connection):
        for version in chosen:
            raw.insert(connection, "decisions", run_id=run.run_id, file_id=version.file_id, action=request.command)
    return bool(chosen)


def choose(connection: DuckDBPyConnection, request: Request) -> list[Version]:
    versions = _versions(connection, request.feeds[0])
    named = _named(versions, request)
    if request.command == "retract":
        chosen = [version for version in named if not version.retracted_in]
        _refuse_pruned([one for one in chosen if one.is_sealed], "the lines that would count without")
        _refuse_pruned([one for one in _successors(chosen, versions) if one.is_gutted], "the earlier version of")
        return chosen

    is_reload = request.command == "reload"
    if not named:
        raise CallError(f"Feed {request.feeds[0]} has no files yet. `firstparty run` lands them.")
    if not any(version.status == "landed" or (is_reload and version.status == "failed") for version in named):
        again = " To read it again, use `firstparty reload`." if named[-1].status == "failed" else ""
        state = f"{named[-1].source_file} is {named[-1].status} ({named[-1].reason})"
        raise CallError(f"Nothing of that has landed: {state}.{again}")
    if is_reload:
        return _to_reload(named, request)
    chosen = _to_approve(named, versions)
    _refuse_pruned([one for one in chosen if one.retracted_in and one.is_gutted], "the lines of")
    return chosen


def named_versions(connection: DuckDBPyConnection, request: Request) -> list[Version]:
    return _named(_versions(connection, request.feeds[0]), request)


def names_one_file(request: Request, version: Version) -> bool:
    return request.file_id is not None or request.name in (version.source_file, version.uri)


def held_as_changed(connection: DuckDBPyConnection) -> set[int]:
    """The landed versions that the last build kept out with the offer of a reload, and that none has moved since."""
    query = """
        select file_id from import_files inner join raw.files as files using (file_id, run_id)
        where files.status = 'landed'
            and (import_files.reason = 'file_changed' or import_files.message like '%`reload`%')
    """
    is_built = has_table(connection, "main", "import_files")
    return {file_id for (file_id,) in connection.execute(query).fetchall()} if is_built else set()


def _named(versions: list[Version], request: Request) -> list[Version]:
    feed, name = request.feeds[0], request.name
    if request.file_id is not None:
        named = [v for v in versions if v.file_id == request.file_id and name in (None, v.source_file, v.uri)]
        if not named:
            raise CallError(f"{name or feed} has no version {request.file_id}. See `file_id` in import_files.")
        return named
    if name is None:
        return versions
    if folder := [version for version in versions if str(version.folder_date) == name.removesuffix("/")]:
        return folder

    named = [version for version in versions if name in (version.source_file, version.uri)]
    named = [version for version in named if version.reason != "same_file"] or named
    if not named:
        names = dict.fromkeys(str(text) for v in versions for text in (v.folder_date, v.source_file) if text)
        raise CallError(f"Feed {feed}: {unknown('file', name, names, MAX_NAMES_TO_OFFER)}")
    if len(namesakes := {version.first_version_id: version for version in named}) > 1:
        choices = "".join(f"\n  --file-id {version.file_id} for {version.uri}" for version in namesakes.values())
        raise CallError(f"Feed {feed} has several files called {name}. Add one of:{choices}")
    return named if request.command == "reload" else _latest(named)


def _latest(versions: list[Version]) -> list[Version]:
    """A file's name means its latest version, with those that would otherwise step into its place."""
    latest = next((version for version in reversed(versions) if version.status != "skipped"), versions[-1])
    # Dismissing a bad new version, however, is meant to bring back the one before it.
    is_bad = latest.is_held or latest.status != "landed"
    return [
        version
        for version in versions
        if version.file_id >= latest.file_id
        or (version.place_id == latest.place_id and not is_bad and not latest.retracted_in)
        or (version.place_id == latest.place_id and version.is_empty and latest.status == "landed")
        or (latest.retracted_in and version.retracted_in == latest.retracted_in)
    ]


def _refuse_pruned(versions: list[Version], what: str) -> None:
    if versions:
        raise CallError(f"`firstparty prune` has deleted {what} {versions[-1].source_file}, so that cannot be done.")


def _successors(retracted: list[Version], versions: list[Version]) -> list[Version]:
    """The versions that would step into their places."""
    standing = [one for one in versions if one.status == "landed" and not one.retracted_in]
    before = {one.place_id: one for one in standing}
    after = {one.place_id: one for one in standing if one not in retracted}
    return [one for place_id, one in after.items() if one != before[place_id]]


def _to_reload(named: list[Version], request: Request) -> list[Version]:
    """A pruned file would get its lines back. The reload of a whole feed passes over those."""
    latest = {one.first_version_id: one for one in named if one.status == "landed"}
    pruned = {first_id: one for first_id, one in latest.items() if one.is_pruned}
    others = [one for one in named if one.first_version_id not in pruned]
    if request.name or not others:
        _refuse_pruned([*pruned.values()], "lines of the feed up to")
    return others


def _to_approve(named: list[Version], versions: list[Version]) -> list[Version]:
    """What is held or else what was last retracted, with the rest of its dated folder."""
    landed = [version for version in named if version.status == "landed"]
    last_retraction = max(version.retracted_in or 0 for version in landed)
    chosen = [version for version in landed if version.is_held]
    chosen = chosen or [version for version in landed if version.retracted_in == last_retraction]
    folders = {version.folder_date for version in chosen} - {None}
    parts = [one for one in versions if one.status in ("landed", "failed") or one.reason in ("late_folder", "too_old")]
    return [one for one in parts if one in chosen or (one.folder_date in folders and not one.retracted_in)]


def _versions(connection: DuckDBPyConnection, feed: str) -> list[Version]:
    is_built = has_table(connection, "main", "import_files")
    query = "select file_id from import_files where status = 'held' or reason = 'too_many_links'"
    held = connection.execute(query).fetchall() if is_built else []
    held_ids, retractions = {file_id for (file_id,) in held}, raw.retractions(connection)
    prunings = raw.prunings(connection)
    return [
        Version(
            **{name: row[name] for name in COPIED_COLUMNS},
            place_id=raw.place_of(row),
            retracted_in=retractions.get(row["file_id"]),
            is_held=row["file_id"] in held_ids and row["file_id"] not in retractions,
            is_empty=(row["content_hash"] or "").startswith(EMPTY_HASH),
            is_pruned=row["file_id"] in prunings,
            **prunings.get(row["file_id"], {}),
        )
        for row in raw.files_of(connection, feed)
    ]
