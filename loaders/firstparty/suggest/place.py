"""From a file's path: the feed's name, its source, and a glob for the files that will follow."""

import calendar
import glob
import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from firstparty.landing.finding import HIDDEN_STARTS, UNFINISHED_ENDINGS, date_named
from firstparty.suggest.draft import words_of

ENDINGS = re.compile(r"(\.(?:7z|[A-Za-z]\w{0,5}))*$")
MONTHS = "|".join([*calendar.month_name[1:], *calendar.month_abbr[1:]])
PIECES = [
    r"(?<![^\W_])(?=[a-f]*\d)[0-9a-f]{8,}(?:-[0-9a-f]{4,12})*(?![^\W_])",  # a hash or a UUID
    rf"\d*(?<![A-Za-z])(?i:{MONTHS})(?![A-Za-z])",
    r"\d++(?:Z|(?=T\d)|(?![A-Za-z]))",  # but not the 2 of b2b
]
COUNTER = re.compile("(?:{0})(?:[-_.:T ]?(?:{0}))*".format("|".join(PIECES)))  # what differs from file to file
EMPTY_WORDS = {"part", "data", "export", "file", "sample", "drop", "sheet", "tabelle", "feuil", "hoja"}


def feed_name(path: Path, table: str | None = None) -> str:
    """From the first that says anything: the name of the sheet or member, of the file, or of its folder."""
    own = ENDINGS.sub("", PurePosixPath(table or "").name)
    for name in (own, ENDINGS.sub("", path.name), *(folder.name for folder in path.parents[:2])):
        if words := [word for word in words_of(COUNTER.sub(" ", name)).split("_") if word and word not in EMPTY_WORDS]:
            return "_".join(words)
    return "feed"


def free_name(name: str, taken: Collection[str]) -> str:
    return next(free for number in count(1) if (free := f"{name}_{number}" if number > 1 else name) not in taken)


def finding_settings(path: Path, project: Path | None) -> dict[str, Any]:
    if path.name.startswith(HIDDEN_STARTS) or path.name.endswith(UNFINISHED_ENDINGS):
        return {"sources": [_address(path, project)]}  # as a folder's file, it would never be taken
    is_dated = date_named(path.parent.name) is not None
    folder = _address(path.parents[is_dated], project).removesuffix("/")
    settings: dict[str, Any] = {"sources": [f"{folder}/"], "files": _glob(path)}
    return settings | ({"dated_folders": True} if is_dated else {})


def member_pattern(member: str) -> str:
    return _starred(PurePosixPath(member).name, "*")


def _address(path: Path, project: Path | None) -> str:
    address = (path.relative_to(project) if project and path.is_relative_to(project) else path).as_posix()
    return f"./{address}" if address.startswith("~") else address


def _starred(name: str, star: str) -> str:
    stem = ENDINGS.sub("", name)
    return star.join(map(glob.escape, COUNTER.split(stem))) + name[len(stem) :]


def _glob(path: Path) -> str:
    wide, narrow = _starred(path.name, "*"), _starred(path.name, "[0-9]*")
    # `orders_*.csv` must not take `orders_lines_1.csv`.
    takes_others = any(fnmatchcase(file.name, wide) > fnmatchcase(file.name, narrow) for file in path.parent.iterdir())
    pattern = narrow if takes_others and fnmatchcase(path.name, narrow) else wide
    return re.sub("[\ud800-\udfff]", "?", pattern)  # for a byte that is not UTF-8
