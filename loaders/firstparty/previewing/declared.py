"""What a project's YAML says of its models, seeds and sources."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from firstparty.errors import ConfigError

LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
PATTERNS = ["seeds/**/*.csv", "models/**/*.sql", "models/**/*.py"]


class Declared:
    def __init__(self, folder: Path) -> None:
        self.folder, self.settings = folder, _read(folder, folder / "dbt_project.yml")
        roots = [*folder.glob("dbt_packages/*"), folder]
        self.paths = {path.stem: path for root in roots for pattern in PATTERNS for path in root.glob(pattern)}
        variables = self.settings.get("vars") or {}
        self.variables: dict[str, Any] = variables | (variables.get("firstparty") or {})

    def config(self, path: Path) -> dict[str, Any]:
        """From dbt_project.yml, where the nearest folder counts."""
        section, *steps = path.relative_to(self.folder).with_suffix("").parts
        config, level = dict[str, Any](), self.settings
        for step in [section, "firstparty", *steps]:
            level = level.get(step) or {}
            config |= {name.removeprefix("+"): value for name, value in level.items()}
        return config

    def entry(self, section: str, name: str) -> dict[str, Any]:
        """Such as that of a seed under `seeds:`, in any YAML file."""
        return next((entry for entry in self._entries(section) if entry.get("name") == name), {})

    def _entries(self, section: str) -> Iterator[dict[str, Any]]:
        for path in (path for top in ("seeds", "models") for path in sorted(self.folder.glob(f"{top}/**/*.y*ml"))):
            if f"{section}:".encode() in path.read_bytes():
                yield from _read(self.folder, path).get(section) or []


def _read(folder: Path, path: Path) -> dict[str, Any]:
    try:
        return dict(yaml.load(path.read_bytes(), LOADER) or {})
    except (yaml.YAMLError, ValueError, TypeError) as error:
        raise ConfigError([f"{path.relative_to(folder)}: {' '.join(str(error).split())}"]) from None
