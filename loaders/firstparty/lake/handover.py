"""What `firstparty` and dbt's process tell each other of a build on Spark, in two files."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from firstparty.lake.tables import Files

VARIABLE = "FIRSTPARTY_HANDOVER"  # their folder


@dataclass(frozen=True)
class Message:
    def write(self, folder: Path) -> None:
        draft = folder / "draft.json"
        draft.write_text(json.dumps(asdict(self)))
        draft.replace(folder / f"{type(self).__name__}.json")

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / f"{cls.__name__}.json").read_bytes()))


@dataclass(frozen=True)
class Order(Message):
    address: str  # of the lake
    files: Files
    keys: dict[str, list[str]]  # by work, its code and its key
    memos: dict[str, str]  # see dbt_process/spark_reuse.py
    circumstances: str


@dataclass(frozen=True)
class Outcome(Message):
    files: Files  # of the tables that have changed. One that is to go has none.
    emptied: list[str]  # the tables that are to keep only their columns
    keys: dict[str, list[str]]
    nodes: list[dict[str, str | None]]  # as in builds.nodes
    views: list[str]  # the models that readers need, and that have no files
    timely: list[str] | None  # the models that read the run's time. None if these do not tell what a build would do.
    memos: dict[str, str]
    has_errors: bool  # such as of a test that could not be run
