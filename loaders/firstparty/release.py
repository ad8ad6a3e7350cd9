"""The release of the package and that of a project, which must be the same."""

import json
from pathlib import Path
from typing import Any

from firstparty.errors import ConfigError, OutdatedError

RECORD = "release.json"  # in a project: its release, and the files as that shipped them
UNRECORDED = "0.1.0"  # The projects of this version have no record.

_PACKAGE = Path(__file__).parent
# The project that `init` hands out. An editable install has no copy of it: it is the checkout itself.
TEMPLATE = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]


def read_record(folder: Path) -> dict[str, Any]:
    try:
        record = dict(json.loads((folder / RECORD).read_bytes()))
        _numbers(record["release"])
    except FileNotFoundError:
        return {"release": UNRECORDED}
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        raise ConfigError([f"{RECORD}: is not as firstparty wrote it. Take it back from git or a backup."]) from None
    return record


def is_outdated(folder: Path) -> bool:
    """Refuses a project that is newer than the package."""
    release = read_record(folder)["release"]
    if _numbers(release) > _numbers(RELEASE):
        raise ConfigError(
            [f"The project is of release {release}, newer than this firstparty ({RELEASE}). Install that."]
        )
    return bool(release != RELEASE)


def refuse_outdated(folder: Path) -> None:
    if is_outdated(folder):
        raise OutdatedError(f"The project is of an earlier release than this firstparty ({RELEASE}).")


def _numbers(release: str) -> list[int]:
    return [*map(int, release.split("."))]


RELEASE: str = read_record(TEMPLATE)["release"]
