"""Reads landed files again from their sources, each in its old place. One that cannot be read keeps its lines."""

from firstparty.errors import FileError
from firstparty.landing import decisions
from firstparty.landing.feed import list_sources
from firstparty.landing.finding import DONE, FoundFile
from firstparty.landing.intake import Fetched, Intake
from firstparty.landing.known import History, Row
from firstparty.landing.ledger import Ledger
from firstparty.landing.readiness import missing_link
from firstparty.request import Request
from firstparty.sources.source import Source

GONE = "It is not among the files that the feed's sources list."
PRUNED = "It would take the place of a version that `firstparty prune` has thinned out or relied on."
CHANGED = (
    "Its content has changed since it landed, so the next run lands it as a delivery of its own. "
    "To put it in the old one's place instead, reload it by name."
)


def reload(intake: Intake, sources: list[Source], request: Request) -> None:
    ledger = intake.ledger
    versions = decisions.choose(ledger.connection, request)
    is_named = decisions.names_one_file(request, versions[0])
    wanted = {version.first_version_id for version in versions if is_named or not version.retracted_in}
    # Each file's latest landed version, or the one whose id was given, until the file is found.
    missing = {
        row.first_version_id: row
        for row in sorted(ledger.rows(), key=lambda row: row.file_id == request.file_id)
        if row.first_version_id in wanted and row.status == "landed" and (is_named or not row.is_retracted)
    }
    for file in [file for files in list_sources(intake, sources, with_done=True) for file in files or []]:
        history = ledger.history(file)
        if history.first_version_id not in wanted:
            continue
        if row := missing.pop(history.first_version_id, None):
            _record(intake, row, _read_again(intake, file, history, row, is_named, row.file_id == request.file_id))
        elif (row := history.unlanded or history.retracted) and row.status == "failed" and not file.entry.stands_for:
            intake.take(file, missing_link(file), is_forced=True)
    for row in missing.values():
        _record(intake, row, GONE)


def _read_again(
    intake: Intake, file: FoundFile, history: History, row: Row, is_named: bool, is_exact: bool
) -> str | None:
    """Returns why it could not."""
    ledger = intake.ledger
    if missing := missing_link(file):
        return missing.message
    old, held = _corrected(ledger, row, is_exact) if is_named else (None, [])
    has_failed = history.unlanded is not None and history.unlanded.status == "failed"
    try:
        with intake.fetch(file) as copy:
            same = [one for one in (row, history.landed) if one and one.content_hash == copy.content_hash]
            is_new_delivery = not file.folder_date and intake.feed.changed_files != "skip"
            version = (file, history, copy.content_hash, copy.main.path)
            if any(one and one.is_pruned for one in (old, row, *same)):
                return PRUNED
            if old and (held[-1].content_hash == copy.content_hash or not (same or file.entry.stands_for)):
                _correct(intake, file, copy, old, held)
            elif same and is_exact and same[0] != row:
                return "Its source now holds another version, which has landed too."
            elif same:
                intake.land(file, copy, lambda: ledger.record_rereading(file, same[0]), is_rereading=True)
                ledger.recognise(file, same[0], history.unlanded)
            elif file.entry.stands_for:  # Some senders write such a name themselves, to say that a file is whole.
                return f"{GONE} {file.name}{DONE} has another content."
            elif not is_named and history.retracted and history.retracted.content_hash == copy.content_hash:
                return "Its source now holds a version that was retracted."
            elif is_new_delivery and has_failed and not is_exact:
                # The latest version is the one that failed, and it has a place of its own.
                intake.land(file, copy, lambda: ledger.record_landing(*version))
            elif not is_named and is_new_delivery:
                return CHANGED
            else:
                intake.land(file, copy, lambda: ledger.record_replacement(*version, row))
    except FileError as error:
        return f"It cannot be read ({error.reason}). {error}"
    return None


def _corrected(ledger: Ledger, row: Row, is_exact: bool) -> tuple[Row | None, list[Row]]:
    """If the file's latest versions are held as changed files: the version that they would correct, and they."""
    held_ids = decisions.held_as_changed(ledger.connection)
    versions = [
        one
        for one in ledger.rows_by_name[row.source_file]
        if one.first_version_id == row.first_version_id and one.status == "landed" and not one.is_retracted
    ]
    held_places = {one.place_id for one in versions if one.file_id in held_ids}
    others = sorted((one for one in versions if one.place_id not in held_places), key=lambda one: one.place_id)
    held = [one for one in versions if others and one.place_id > others[-1].place_id]
    if held and is_exact and row in others:
        return row, held
    return (others[-1], held) if held and (row in held or not is_exact) else (None, [])


def _correct(intake: Intake, file: FoundFile, copy: Fetched, old: Row, held: list[Row]) -> None:
    """Puts the source's content in the old version's place, and dismisses the held versions that came in between."""
    ledger, history = intake.ledger, intake.ledger.history(file)
    moved = held[-1] if held[-1].content_hash == copy.content_hash else None

    def record() -> int:
        for row in held[:-1] if moved else held:
            ledger.writer.insert("decisions", run_id=ledger.run.run_id, file_id=row.file_id, action="retract")
        if moved:
            return ledger.record_move(file, moved, copy.main.path, old)
        return ledger.record_replacement(file, history, copy.content_hash, copy.main.path, old)

    # Its lines are stored anew even if they have landed, because the date of their delivery changes.
    intake.land(file, copy, record, is_rereading=moved is not None)
    if moved:
        ledger.recognise(file, moved, history.unlanded)


def _record(intake: Intake, row: Row, error: str | None) -> None:
    ledger = intake.ledger
    with ledger.writer.whole():
        ledger.writer.insert("decisions", run_id=ledger.run.run_id, file_id=row.file_id, action="reload", error=error)
