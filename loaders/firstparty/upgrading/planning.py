"""Works out all that an upgrade does to a project's files, before any is touched."""

import csv
import re
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath

from firstparty.errors import CallError
from firstparty.upgrading import merging, moves, settings
from firstparty.upgrading.shipped import REPLACED_WHOLE, Record, file_hash, gitignore

SETTINGS = (settings.PROJECT, settings.PROFILES)
READERS = ("models/**/*.sql", "models/**/*.py", "models/**/*.yml", "macros/**/*.sql", "tests/**/*.sql")  # of models
ASIDE = ".edited"  # dbt reads no file that ends so


@dataclass
class Changes:
    files: dict[str, bytes | None] = field(default_factory=dict)  # None removes one
    merged: list[str] = field(default_factory=list)
    left_to_do: list[str] = field(default_factory=list)  # each as a sentence


class Planner:
    def __init__(self, folder: Path, record: Record, shipped: dict[str, bytes]) -> None:
        self.folder, self.shipped = folder, shipped
        self.hashes: dict[str, str] = record["hashes"]
        self.originals: dict[str, str] = record["originals"]
        self.changes = Changes()

    def plan(self) -> Changes:
        self._refuse_taken_names()
        for name, content in self.shipped.items():
            # One that the owner has deleted stays so, unless it is the machinery's.
            if name not in self.hashes or name.startswith(REPLACED_WHOLE) or self._read(name) is not None:
                self.changes.files[name] = content
        self.changes.files |= dict.fromkeys(self.hashes.keys() - self.shipped.keys())
        for name in sorted(self.changes.files):
            own = self._read(name)
            is_edited = own is not None and file_hash(own) != self.hashes.get(name) and own != self.shipped.get(name)
            if own is not None and (is_edited or name in SETTINGS or _is_seed(name)):
                self._keep_edits(name, own)
        self._name_broken_refs()
        self.changes.files[".gitignore"] = gitignore(self.folder)
        self.changes.files = {name: new for name, new in self.changes.files.items() if new != self._read(name)}
        return self.changes

    def _keep_edits(self, name: str, own: bytes) -> None:
        original, edited = self.originals.get(name), _text(own)
        if name in self.shipped and _is_seed(name):
            try:
                rows = merging.merge_seed(original or "", edited, _text(self.shipped[name]))
            except csv.Error as error:
                raise CallError(f"{name} cannot be read as CSV: {error}") from None
            self.changes.files[name] = own if rows == edited else rows.encode(errors="surrogateescape")
        elif name in SETTINGS and original is not None:
            self._merge_settings(name, own, original)
        else:
            self._merge_or_set_aside(name, own, original)

    def _merge_or_set_aside(self, name: str, own: bytes, original: str | None) -> None:
        successors = (
            [name] if name in self.shipped else moves.successors(name, self.shipped.keys() - self.hashes.keys())
        )
        for successor in (one for one in successors if not one.startswith(REPLACED_WHOLE)):
            new = _text(self.changes.files.get(successor) or self.shipped[successor])
            if (
                original
                and (merged := merging.merge_text(original, _text(own), new, name.endswith(".sql"))) is not None
            ):
                self.changes.files[successor] = merged.encode(errors="surrogateescape")
                self.changes.merged.append(successor)
                return
        aside = self._set_aside([*successors, name][0], own)
        advice = f"Make them again in {' or '.join(successors)}." if successors else "This release has no such file."
        self.changes.left_to_do.append(f"{aside} has your edits of {name}, which are no longer used. {advice}")

    def _merge_settings(self, name: str, own: bytes, original: str) -> None:
        """A folder that this release leaves keeps its settings while the owner has models in it."""
        kept_folders = {*map(_folder, self._own_models())} - {*map(_folder, self.shipped)}
        merged = settings.merge_settings(name, original, _text(own), _text(self.shipped[name]), kept_folders)
        self.changes.files[name] = merged.text.encode(errors="surrogateescape")
        if merged.problem:
            self.changes.left_to_do.append(f"{self._set_aside(name, own)} is your {name}. {merged.problem}")
        elif file_hash(own) != self.hashes[name] and merged.text != _text(self.shipped[name]):
            self.changes.merged.append(name)

    def _own_models(self) -> list[str]:
        paths = [*self.folder.glob("models/**/*"), *self.folder.glob("seeds/**/*")]
        names = [path.relative_to(self.folder).as_posix() for path in paths]
        return [name for name in names if _is_node(name) and name not in self.hashes]

    def _refuse_taken_names(self) -> None:
        ours = {_stem(name): name for name in self.shipped if _is_node(name)}
        taken = [
            f"{name} has the name of this release's {other}. Rename yours, and upgrade again."
            for name in self._own_models()
            if (other := ours.get(_stem(name), name)) != name
        ]
        folders = {*map(_folder, self.shipped)} - {*map(_folder, self.hashes)}
        taken += [
            f"{name} is in a folder that this release takes, with a schema of its own. Move it, and upgrade again."
            for name in self._own_models()
            if _folder(name) in folders
        ]
        if taken:
            raise CallError("\n".join(taken))

    def _name_broken_refs(self) -> None:
        gone = {*map(_stem, filter(_is_node, self.hashes))} - {*map(_stem, filter(_is_node, self.shipped))}
        for path in sorted(path for pattern in READERS for path in self.folder.glob(pattern)):
            name = path.relative_to(self.folder).as_posix()
            if name not in self.hashes:
                for model in sorted({*re.findall(r"""ref\(\s*['"](\w+)""", _text(path.read_bytes()))} & gone):
                    now = f"is now {moves.SUCCESSORS[model][0]}" if model in moves.SUCCESSORS else "is gone"
                    self.changes.left_to_do.append(
                        f"{name} reads {model}, which {now}. Nothing builds until it is mended."
                    )

    def _set_aside(self, name: str, content: bytes) -> str:
        names = (f"{name}{ASIDE}{number if number > 1 else ''}" for number in count(1))
        aside = next(one for one in names if self._read(one) is None and one not in self.changes.files)
        self.changes.files[aside] = content
        return aside

    def _read(self, name: str) -> bytes | None:
        return path.read_bytes() if (path := self.folder / name).is_file() else None


def _text(content: bytes) -> str:
    return content.decode(errors="surrogateescape").replace("\r\n", "\n")


def _stem(name: str) -> str:
    return PurePosixPath(name).stem


def _is_node(name: str) -> bool:
    return _is_seed(name) or (name.startswith("models/") and name.endswith((".sql", ".py")))


def _is_seed(name: str) -> bool:
    return name.startswith("seeds/") and name.endswith(".csv")


def _folder(name: str) -> str:
    return name.split("/")[1] if name.startswith("models/") else ""
