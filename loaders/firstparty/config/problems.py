"""Words for configuration problems: the place, what is wrong, and the nearest valid choice."""

import difflib
import re
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator


def unknown(what: str, name: str, choices: Iterable[str], max_shown: int | None = None) -> str:
    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.5)
    if nearest:
        return f"unknown {what} {name!r}. Did you mean {by_lower_case[nearest[0]]!r}?"
    shown = [*by_lower_case.values()][-(max_shown or 0) :]
    others = " and others" if len(shown) < len(by_lower_case) else ""
    return f"unknown {what} {name!r}. Choose from: {', '.join(shown) or '(none)'}{others}."


def one_of(*choices: str) -> BeforeValidator:
    """Accepts one of the choices, in any letter case."""

    def check(value: object) -> str:
        word = str(value).strip().lower()
        if word not in choices:
            raise ValueError(unknown("value", str(value), choices))
        return word

    return BeforeValidator(check)


class Settings(BaseModel):
    """Named settings that refuse a name they do not know. A blank one takes its default."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_names(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise ValueError("expected settings, written as `name: value`")
        known = [field.alias or name for name, field in cls.model_fields.items()]
        # Without a space after its colon, a setting's value is part of its name, and it may be a secret.
        names = [re.sub(r"(?s)([:=]).+", r"\1...", name) for name in given if name not in known]
        if strangers := [unknown("setting", name, known) for name in names]:
            raise ValueError(" ".join(strangers))
        return {name: value for name, value in given.items() if value != ""}


def describe(place: str, error: ValidationError) -> list[str]:
    """A line per fault. Pydantic's own text is not used, because it quotes input that may hold a secret."""
    return [
        ": ".join(filter(None, [place, ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")]))
        for fault in error.errors()
    ]
