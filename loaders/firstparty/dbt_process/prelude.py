"""What a run does before dbt starts, or in its place. It tells `firstparty` in events such as dbt prints."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from firstparty.building.ahead import Ahead
from firstparty.building.standing import Standing
from firstparty.errors import CallError, ConfigError, WarehouseError
from firstparty.landing.run import STOPPED
from firstparty.output import to_json
from firstparty.request import Request
from firstparty.summary.reading import LANDING_EVENT, SAYING_EVENT, SUMMARY_EVENT


@contextmanager
def landed_ahead(folder: Path, circumstances: str | None) -> Iterator[Ahead | None]:
    """None unless all is as the last build left it. It exits if, after landing, there is nothing to build."""
    request, standing = Request.from_environment(), Standing.read(folder)
    if request.command != "run" or request.is_forced or not standing or standing.circumstances != circumstances:
        yield None
        return
    with Ahead(folder, Path(os.environ["FIRSTPARTY_WAREHOUSE"]), standing, _say) as ahead:
        with _explained("The warehouse cannot be opened:"):
            is_open = ahead.open()
        if is_open:
            tell(LANDING_EVENT)
            with _explained(STOPPED):
                ahead.land(request)
                summary = ahead.finish_quietly()
            if summary:
                tell(SUMMARY_EVENT, data=summary)
                sys.exit(0)
        yield ahead if is_open else None


@contextmanager
def _explained(heading: str) -> Iterator[None]:
    try:
        yield
    except (CallError, ConfigError, WarehouseError, OSError, duckdb.Error) as error:
        tell("MainEncounteredError", f"{heading} {error}")
        sys.exit(1)


def _say(text: str) -> None:
    tell(SAYING_EVENT, text)


def tell(name: str, message: str = "", data: dict[str, Any] | None = None) -> None:
    """One more line of dbt's JSON log, which cli/build.py reads."""
    print(to_json({"info": {"name": name, "msg": message}, "data": data or {}}), flush=True)
