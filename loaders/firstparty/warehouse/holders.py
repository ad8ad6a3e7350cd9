"""Names the process that has the warehouse locked, so that someone can find it."""

import re
from contextlib import suppress
from itertools import pairwise
from pathlib import PurePath

import psutil

# How DuckDB names it: on Unix, and on Windows. The id is 0 for a process in another container.
HOLDER = re.compile(r"(?:Conflicting lock is held|File is already open) in\s+(?:(.*?)\s\()?PID (\d+)", re.S)
SCRIPT = re.compile(r"[\w./\\-]+\.(py|jar|js|R)")


def holder_in(error: str) -> str | None:
    """None if DuckDB's error is not about a lock."""
    if not (found := HOLDER.search(error)) or not int(found[2]):
        return "another process" if found or "Could not set lock" in error else None
    program, user = found[1] or "a process", ""
    with suppress(psutil.Error):
        process = psutil.Process(int(found[2]))
        user = f" of the user {process.username()}"
        program = " ".join([process.name(), *_script(process.cmdline())])
    return f"{program} (PID {found[2]}){user}" + ", which has it open to read" * ("read-only mode" in error)


def _script(arguments: list[str]) -> list[str]:
    """What an interpreter runs. The other arguments may hold a password."""
    for earlier, argument in pairwise(arguments[:4]):
        if SCRIPT.fullmatch(argument) or (earlier == "-m" and "python" in arguments[0].lower()):
            return [PurePath(argument).name]
    return []
