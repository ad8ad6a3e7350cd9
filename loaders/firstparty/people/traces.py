"""Clears the logs and what dbt and the reports leave in `target/`. An error or a report there may quote anyone."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from firstparty.config.addresses import expand
from firstparty.config.project import Project

# In a folder that may hold others' files too, only these are taken.
KNOWN = {
    "log": ["dbt.log", "dbt.log.[0-9]*"],
    "target": [
        *["run_results.json", "manifest.json", "catalog.json", "sources.json", "static_index.html"],
        *["compiled/firstparty", "run/firstparty", "report.html", "dry_run_report.html", "last_build.json"],
        *[f"spark*/{name}" for name in ("run_results.json", "manifest.json", "compiled/firstparty", "run/firstparty")],
    ],
}
DEFAULT_FOLDERS = {"log": "logs", "target": "target"}
PARSED_PROJECT = "partial_parse.msgpack"  # has nothing from the warehouse, and saves the next build seconds
OF_A_LAKE = re.compile(r"lake-[0-9a-f]{16}")  # Another command may be using it. Whoever takes the lock clears it.
ROTATED = re.compile(r".*\.log\.\d+")


def clear_traces(project: Project, warehouse: Path) -> list[str]:
    """Returns what could not be cleared. A log is emptied, so that it keeps its mode and whoever writes to it."""
    failures = []
    for kind in KNOWN:
        for path in sorted({file for top in _traces(project, warehouse, kind) for file in _files_in(top)}):
            try:
                if kind == "log" and not ROTATED.fullmatch(path.name):
                    os.truncate(path, 0)
                else:
                    path.unlink(missing_ok=True)
            except OSError as error:
                failures.append(f"{path}: {error.strerror}")
    return failures


def _traces(project: Project, warehouse: Path, kind: str) -> Iterator[Path]:
    own = project.folder.resolve() / DEFAULT_FOLDERS[kind]
    sources = [project.folder / expand(source.uri) for feed in project.feeds.values() for source in feed.sources]
    stores = [warehouse, *sources, Path(os.environ.get("FIRSTPARTY_LAKE", "").strip() or "/").expanduser()]
    if own.is_dir() and not own.is_symlink() and not any(path.resolve().is_relative_to(own) for path in stores):
        yield from (path for path in own.iterdir() if not (path.is_symlink() or OF_A_LAKE.fullmatch(path.name)))
    settings = yaml.safe_load((project.folder / "dbt_project.yml").read_bytes())
    variables = [os.environ.get(f"{prefix}_{kind.upper()}_PATH") for prefix in ("DBT", "DBT_ENGINE")]
    for folder in filter(None, [own, settings.get(f"{kind}-path"), *variables]):
        for pattern in KNOWN[kind]:
            yield from (path.resolve() for path in (project.folder / folder).glob(pattern))


def _files_in(top: Path) -> Iterator[Path]:
    """It follows no link."""
    below = (Path(folder, name) for folder, _, names in os.walk(top) for name in names)
    return (path for path in [top, *below] if path.is_file() and not path.is_symlink() and path.name != PARSED_PROJECT)
