"""Reads a file of named settings, such as feeds.yml."""

import re
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

import yaml

from firstparty.config.problems import unknown
from firstparty.errors import ConfigError

UNSET = ("null", "~")


class TextLoader(yaml.SafeLoader):
    """YAML whose scalars stay text, so that a field called NO or 007 is not turned into false or 7."""

    yaml_implicit_resolvers = {"<": yaml.SafeLoader.yaml_implicit_resolvers["<"]}  # keeps `<<: *shared`

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        names = [key.value for key, _ in node.value]
        for position, (key, _) in enumerate(node.value):
            if key.value in names[:position]:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} is written twice", problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


def read_section(path: Path, what: str, may_be_empty: bool = False) -> dict[str, Any]:
    """The settings of each feed, or whatever else `what` is, from the file's one section."""
    document, section = _read(path), f"{what}s"
    if document is None and may_be_empty:
        return {}
    if isinstance(document, dict) and (strangers := [name for name in document if name != section]):
        raise ConfigError([f"{place_of(path, [name])}: {unknown('section', name, [section])}" for name in strangers])
    entries = (document.get(section) or {}) if isinstance(document, dict) else None
    if not isinstance(entries, dict):
        problem = f"expected `{section}:`, and under it each {what}'s name with its settings"
        raise ConfigError([f"{place_of(path, [section])}: {problem}"])
    return entries


def without_unset(settings: Any) -> Any:
    if isinstance(settings, dict):
        return {name: value for name, value in settings.items() if value not in UNSET}
    return settings


def place_of(path: Path, keys: Iterable[object]) -> str:
    """The file and the line of a setting, or of the nearest one around it that is written."""
    node, line = yaml.compose(path.read_bytes(), TextLoader), 0
    for wanted in keys:
        for key, value in node.value if isinstance(node, yaml.MappingNode) else []:
            if key.value == wanted:
                node, line = value, key.start_mark.line
    return f"{path.name}, line {line + 1}"


def _read(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), TextLoader)
    except OSError as error:
        raise ConfigError([f"{path.name}: {error.strerror}. `firstparty init DIR` starts a project."]) from None
    except yaml.MarkedYAMLError as error:
        place = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = ' A pattern that starts with * needs quotes: "*.csv".' if "alias" in str(error) else ""
        hint += ' Between [ ] or { }, a variable needs quotes: "${NAME}".' if "got '{'" in str(error) else ""
        # A password that starts with ! or * and has no quotes is read as a tag or an alias.
        problem = re.sub(r"\b(tag|handle|alias) ['\"].*", r"\1", error.problem or "")
        hint += " A value that starts with ! needs quotes." if re.search(r"\b(tag|handle)$", problem) else ""
        raise ConfigError([f"{path.name}{place}: {problem}.{hint}"]) from None
    except yaml.YAMLError:
        raise ConfigError([f"{path.name}: not UTF-8 text"]) from None
