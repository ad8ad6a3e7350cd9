"""Fills the templates, which escape every value, and writes the file."""

import base64
import hashlib
import re
import shlex
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime
from importlib.resources import files
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from firstparty.clock import utc_now
from firstparty.config.feeds_file import read_feeds
from firstparty.file_modes import replace_file
from firstparty.report import charts, reading
from firstparty.report.hints import HINTS
from firstparty.status.exports import add_exports
from firstparty.status.reading import STATES_BY_CAUSE, Row, read_status
from firstparty.terminal import ago, counted, printable, shortened

MAX_BYTES = 5_000_000
BYTES_FOR_A_TABLE = (1_750_000, 1_400_000, 900_000, 300_000)  # the first with which the file is small enough


def write_report(
    connection: DuckDBPyConnection,
    project_folder: Path,
    path: Path,
    dry_run: dict[str, Any] | None = None,
    target: str = "local",
) -> None:
    """A reader of `path` sees the old report or the new one, never a part."""
    script = files(__package__).joinpath("templates/tables.js").read_text()
    status = read_status(connection, read_feeds(project_folder / "feeds.yml"), utc_now())
    add_exports(status, connection, project_folder)
    shown = reading.read_report(connection, dry_run) | {
        "status": status,
        "dry_run": dry_run,
        "options": ["--target", target] * (target != "local"),
        "project": project_folder.resolve().name,
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    for room in BYTES_FOR_A_TABLE:
        html = _environment(room).get_template("page.html").render(shown).encode("utf-8", "replace")
        if len(html) < MAX_BYTES:
            break
    replace_file(path, html)


def _environment(room: int) -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"ago": ago, "counted": counted, "shortened": shortened, "share": _share, "prose": _prose}
    environment.filters |= {"by_feed": _by_feed, "rejects_command": _rejects_command}
    environment.globals |= {"hints": HINTS, "series": charts.series, "axis_top": charts.axis_top}
    environment.globals |= {"max_rows": reading.MAX_ROWS, "bad_states": [*STATES_BY_CAUSE.values(), "cancelled"]}
    environment.globals |= {"room": room, "rows_that_fit": _rows_that_fit}
    return environment


def _rows_that_fit(items: list[Row], cells_of: Callable[[Row], Markup], room: float, order: str | None) -> list[Markup]:
    rows = []
    for at, item in enumerate(items):
        cells = cells_of(item)
        if (room := room - len(cells.encode("utf-8", "replace"))) < 0:
            break
        rows.append((item[order] if order else at, cells))
    return [cells for _, cells in sorted(rows)]


def _by_feed(items: list[Row]) -> list[list[Row]]:
    groups = defaultdict(list)
    for item in items:
        groups[item["feed"]].append(item)
    return [*groups.values()]


def _rejects_command(file: Row, options: list[str]) -> str:
    name = file["source_file"]
    is_typable = file["goes_by_name"] and name.isprintable() and not name.startswith("-")
    words = [name] if is_typable else ["--file-id", str(file["file_id"])]
    return shlex.join(["firstparty", "rejects", file["feed"], *words, *options])


def _shown(value: object) -> object:
    if value is None:
        return ""
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    if isinstance(value, int):
        return f"{value:,}"
    return printable(value) if type(value) is str else value


def _share(part: float | None, whole: float = 1) -> str:
    """Only none is 0%, and only all is 100%."""
    if part is None or not whole:
        return ""
    percent = 100 * part / whole
    return "<0.1%" if 0 < percent < 0.1 else ">99.9%" if 99.9 < percent < 100 else f"{round(percent, 1):g}%"


def _prose(message: str | None) -> Markup:
    """A message, with what it has in backticks as code."""
    pieces = re.split("`([^`]+)`", printable(message or ""))
    return Markup().join(Markup("<code>{}</code>").format(one) if at % 2 else one for at, one in enumerate(pieces))
