"""Works out all that an upgrade does to a project's files, before any is touched."""

import re
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from firstparty.errors import CallError
from firstparty.upgrading import merging
from firstparty.upgrading.shipped import REPLACED_WHOLE, Record, file_hash, gitignore, with_processors

SETTINGS = ("dbt_project.yml", "profiles.yml")
ASIDE = ".edited"  # dbt reads no file that ends so
# The rules that had another name. Any other file that has moved is known by its name.
RENAMED = {
    "int_cast_values.sql": "casts.sql",
    "int_consent_answers.sql": "consent_answers.sql",
    "int_current_records.sql": "refresh_modes.sql",
    "int_delivery_faults.sql": "delivery_holds.sql",
    "int_folded_values.sql": "merge_strategies.sql",
    "int_id_links.sql": "id_links.sql",
    "int_kind_problems.sql": "kind_checks.sql",
    "int_mapped_values.sql": "value_mapping.sql",
    "int_own_fields.sql": "own_fields.sql",
    "int_pii_problems.sql": "pii_checks.sql",
    "int_shrunk_snapshots.sql": "shrunk_snapshots.sql",
    "int_value_problems.sql": "value_checks.sql",
    "int_withheld_records.sql": "required_consent.sql",
}


@dataclass
class Changes:
    files: dict[str, bytes | None] = field(default_factory=dict)  # None removes one
    merged: list[str] = field(default_factory=list)
    kept_aside: list[str] = field(default_factory=list)  # each as a sentence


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
        self.changes.files[".gitignore"] = gitignore(self.folder)
        self.changes.files = {name: new for name, new in self.changes.files.items() if new != self._read(name)}
        return self.changes

    def _keep_edits(self, name: str, own: bytes) -> None:
        successor, merged, why = self._successor(name), None, "could not be merged into"
        original, edited = self.originals.get(name), own.decode(errors="surrogateescape").replace("\r\n", "\n")
        new = self.shipped.get(successor, b"").decode(errors="surrogateescape")
        if _is_seed(name) and name in self.shipped:
            merged = merging.merge_seed(original or "", edited, new)
            self.changes.files[name] = own if merged == edited else merged.encode(errors="surrogateescape")
            return
        if successor not in self.shipped:
            why = "are not used, as this release has no"
        elif successor.startswith(REPLACED_WHOLE):
            why = "are not used, as an upgrade replaces all of"
        elif name in SETTINGS and original is not None:
            self._merge_settings(name, own, original, edited, new)
            return
        elif original is not None:
            merged = merging.merge_text(original, edited, new)
        if merged is None:
            aside = self._set_aside(successor, own)
            self.changes.kept_aside.append(f"{aside} has your edits of {name}. They {why} {successor}.")
        else:
            self.changes.files[successor] = merged.encode(errors="surrogateescape")
            self.changes.merged.append(successor)

    def _merge_settings(self, name: str, own: bytes, original: str, edited: str, new: str) -> None:
        """As text if that works, to keep the comments, and else setting by setting."""
        if "processors: {" in original:  # The sample's is no part of a release.
            original = with_processors(original, "processors: {}")
        try:
            old_settings, own_settings, new_settings = map(yaml.safe_load, (original, edited, new))
        except yaml.YAMLError as error:
            raise CallError(f"{name} is not valid YAML: {error}") from None
        clashes: list[str] = []
        settings = merging.merge_settings(old_settings, own_settings, new_settings, clashes)
        folders = self._own_folders(own_settings) if name == "dbt_project.yml" else {}
        text = merging.merge_text(original, edited, new)
        if folders:
            settings["models"]["firstparty"] |= folders
        if clashes or not _holds(text, settings, is_exact=name == "dbt_project.yml"):
            text = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, width=120)
            comments = re.findall(r"(?m)(?:^|\s)(# .*)", edited)
            if clashes:
                self.changes.kept_aside.append(
                    f"{self._set_aside(name, own)} is your {name}. The new one keeps your {', '.join(clashes)}, "
                    "which this release sets otherwise: compare it with that of `firstparty init`."
                )
            elif any(comment not in original for comment in comments):
                aside = self._set_aside(name, own)
                self.changes.kept_aside.append(f"{aside} has your comments. Your settings are in the new {name}.")
        self.changes.files[name] = str(text).encode(errors="surrogateescape")
        self.changes.merged += [name] * (edited != original)

    def _own_folders(self, settings: Any) -> dict[str, Any]:
        """The settings of the folders that this release leaves, if the owner has models in them."""
        left = {_folder(name) for name in self._own_models()} - {*map(_folder, self.shipped)}
        return {name: one for name, one in settings.get("models", {}).get("firstparty", {}).items() if name in left}

    def _own_models(self) -> list[str]:
        paths = [*self.folder.glob("models/**/*"), *self.folder.glob("seeds/**/*")]
        names = [path.relative_to(self.folder).as_posix() for path in paths]
        return [name for name in names if _is_node(name) and name not in self.hashes]

    def _refuse_taken_names(self) -> None:
        ours = {PurePosixPath(name).stem: name for name in self.shipped if _is_node(name)}
        taken = [
            f"{name} has the name of this release's {other}. Rename yours, and upgrade again."
            for name in self._own_models()
            if (other := ours.get(PurePosixPath(name).stem, name)) != name
        ]
        if taken:
            raise CallError("\n".join(taken))

    def _successor(self, name: str) -> str:
        """Of several new files of its name, as for DuckDB and for Spark, the one whose folder has the same name."""
        old, added = PurePosixPath(name), map(PurePosixPath, sorted(self.shipped.keys() - self.hashes.keys()))
        namesakes = [
            new for new in added if (new.parts[0], new.name) == (old.parts[0], RENAMED.get(old.name, old.name))
        ]
        nearest = max(namesakes, key=lambda new: new.parent.name == old.parent.name, default=old)
        return name if name in self.shipped else str(nearest)

    def _set_aside(self, name: str, content: bytes) -> str:
        names = (f"{name}{ASIDE}{number if number > 1 else ''}" for number in count(1))
        aside = next(one for one in names if self._read(one) is None and one not in self.changes.files)
        self.changes.files[aside] = content
        return aside

    def _read(self, name: str) -> bytes | None:
        return path.read_bytes() if (path := self.folder / name).is_file() else None


def _is_node(name: str) -> bool:
    return _is_seed(name) or (name.startswith("models/") and name.endswith((".sql", ".py")))


def _is_seed(name: str) -> bool:
    return name.startswith("seeds/") and name.endswith(".csv")


def _folder(name: str) -> str:
    return name.split("/")[1] if name.startswith("models/") else ""


def _holds(text: str | None, settings: Any, is_exact: bool) -> bool:
    """An anchor in profiles.yml rightly passes an edit on to a new target."""
    try:
        return text is not None and (yaml.safe_load(text) == settings or not is_exact)
    except yaml.YAMLError:
        return False
