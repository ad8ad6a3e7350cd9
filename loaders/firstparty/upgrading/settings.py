"""The three-way merge of dbt_project.yml and profiles.yml, in which no setting of the owner's may be lost."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import yaml

from firstparty.errors import CallError
from firstparty.upgrading.merging import merge_text
from firstparty.upgrading.shipped import with_processors

PROJECT, PROFILES = "dbt_project.yml", "profiles.yml"
ABSENT = object()
HOOKS = ("on-run-start", "on-run-end")
COMMENT = re.compile(r"(?m)(?:^|\s)(# .*)")


@dataclass(frozen=True)
class Merged:
    text: str
    problem: str | None = None  # why the owner should look at their old file


def merge_settings(name: str, original: str, edited: str, new: str, kept_folders: Collection[str]) -> Merged:
    """As text if that works, to keep the comments, and else setting by setting. `kept_folders` are of models/."""
    if "processors: {" in original:  # The sample's is no part of a release.
        original = with_processors(original, "processors: {}")
    try:
        old, own, shipped = map(yaml.safe_load, (original, edited, new))
    except yaml.YAMLError as error:
        raise CallError(f"{name} is not valid YAML: {error}") from None
    clashes: list[str] = []
    settings = _merge(old, own, shipped, clashes)
    with suppress(KeyError, TypeError):  # It has no settings for folders.
        folders = own["models"]["firstparty"]
        settings["models"]["firstparty"] |= {folder: folders[folder] for folder in folders if folder in kept_folders}

    text = merge_text(original, edited, new)
    with suppress(yaml.YAMLError):
        # An anchor in profiles.yml rightly passes an edit on to a new target.
        if text and not clashes and (yaml.safe_load(text) == settings or name == PROFILES):
            return Merged(text)
    text = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, width=120)
    if clashes:
        advice = "compare it with that of `firstparty init`"
        return Merged(
            text, f"The new one keeps your {', '.join(clashes)}, which this release sets otherwise: {advice}."
        )
    has_comments = any(comment not in original for comment in COMMENT.findall(edited))
    return Merged(text, "The new one has your settings, but not your comments." if has_comments else None)


def _merge(original: Any, edited: Any, new: Any, clashes: list[str], path: str = "") -> Any:
    """Where both changed a setting the owner's stays, and its path is added to `clashes`."""
    if edited in (original, new):
        return new
    if new == original:
        return edited
    if path[1:] in HOOKS:
        return _hooks(new) + [hook for hook in _hooks(edited) if hook not in _hooks(original) + _hooks(new)]
    if original is ABSENT and ".outputs." not in path:  # Two targets of one name make no third.
        original = {}
    if all(isinstance(one, dict) for one in (original, edited, new)):
        merged = {}
        for name in new | edited:
            old, own, shipped = (one.get(name, ABSENT) for one in (original, edited, new))
            merged[name] = _merge(old, own, shipped, clashes, f"{path}.{name}")
        return {name: value for name, value in merged.items() if value is not ABSENT}
    clashes.append(path[1:])
    return edited


def _hooks(setting: Any) -> list[Any]:
    return setting if isinstance(setting, list) else [setting] if isinstance(setting, str) else []
