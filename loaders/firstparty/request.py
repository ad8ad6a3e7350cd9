"""What a `firstparty` command asks of the loaders, which run inside dbt."""

import json
import os
from dataclasses import asdict, dataclass, field
from typing import Self

# A dbt var would make dbt parse the project again.
VARIABLE = "FIRSTPARTY_REQUEST"


@dataclass(frozen=True)
class Request:
    command: str = "run"  # or another of `firstparty`, or rebuild
    feeds: list[str] = field(default_factory=list)  # `run` takes any number, and none for all; the others take one
    is_dry: bool = False
    all_files: bool = False
    past_feeds: list[str] = field(default_factory=list)  # with all_files, which starts from an empty warehouse
    report: str | None = None  # where a dry run writes it
    paths: list[str] = field(default_factory=list)  # for check
    name: str | None = None  # a file or a dated folder, for the decisions
    file_id: int | None = None
    id_type: str = ""  # for erase, with id_value
    id_value: str = ""
    takes_all: bool = False  # every profile in whose lines that id stands
    is_forced: bool = False  # to build every model, whatever has changed

    @classmethod
    def from_environment(cls) -> Self:
        """Plain dbt asks for a run."""
        return cls(**json.loads(os.environ.get(VARIABLE, "{}")))

    def as_environment(self) -> dict[str, str]:
        return {VARIABLE: json.dumps(asdict(self))}


def is_plain_dbt() -> bool:
    return VARIABLE not in os.environ
