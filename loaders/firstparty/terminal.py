"""Text for the terminal, from the loaders and the commands alike."""

import re
from collections.abc import Sequence
from datetime import datetime

CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spells out line ends, escape sequences and changes of writing direction, which a terminal would obey."""
    return CONTROL_CHARACTER.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def some_of(names: Sequence[str], limit: int = 3) -> str:
    return ", ".join(names[:limit]) + f" and {len(names) - limit:,} more" * (len(names) > limit)


def ago(moment: datetime, now: datetime) -> str:
    minutes = int((now - moment).total_seconds() // 60)
    if minutes < 1:
        return "just now" if minutes > -60 else f"{moment:%Y-%m-%d}"  # A sender's clock may be wrong.
    if minutes < 48 * 60:
        return f"{minutes} min ago" if minutes < 60 else f"{minutes // 60} h ago"
    return f"{counted(minutes // (24 * 60), 'day')} ago"


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 3]}..."
