"""What a whole build by `firstparty` leaves for the next run, which may then do less. Without it, that does all."""

import glob
import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import yaml

from firstparty.building.graph import VARIABLE, digest
from firstparty.file_modes import replace_file
from firstparty.release import RELEASE

FILE_NAME = "last_build.json"
PROGRAMS = ("dbt-core", "dbt-duckdb", "duckdb")
FILES = (
    "dbt_project.yml",
    "profiles.yml",
    "feeds.yml",
    "packages.yml",
    "dependencies.yml",
    "selectors.yml",
    ".dbtignore",
)
# The settings of dbt_project.yml that say where dbt looks, with their defaults.
FOLDERS = {
    "model-paths": ["models"],
    "macro-paths": ["macros"],
    "seed-paths": ["seeds"],
    "snapshot-paths": ["snapshots"],
    "test-paths": ["tests"],
    "function-paths": ["functions"],
    "packages-install-path": "dbt_packages",
}


@dataclass(frozen=True)
class Step:
    """A model, seed or test, as it was last built."""

    how: str  # its materialization
    relation: str
    parents: list[str]
    keeps_columns: bool  # whatever lands
    sql: str
    questions: list[str]  # what it asked the warehouse while its SQL was rendered
    is_fixed: bool  # with the same answers it has the same SQL, and building it does nothing but run that


@dataclass(frozen=True)
class Standing:
    circumstances: str
    warehouse: str  # the state of its file, which any other writer changes
    run_id: int
    # By table, the SQL of those that read the run or its time. None if a test failed, or if they do not tell enough.
    timely_tables: dict[str, str] | None
    steps: dict[str, Step]  # by dbt's unique id, each after its parents

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        with suppress(OSError, ValueError, TypeError, LookupError):
            found = json.loads((target_folder(folder) / FILE_NAME).read_bytes())
            return cls(**found | {"steps": {key: Step(**step) for key, step in found["steps"].items()}})
        return None

    def write(self, folder: Path) -> None:
        with suppress(OSError):
            replace_file(target_folder(folder) / FILE_NAME, json.dumps(self, default=vars).encode())


def circumstances(folder: Path, more_programs: tuple[str, ...] = ()) -> str | None:
    """A hash of all outside the warehouse that decides what a build does. None if the project cannot be read."""
    try:
        contents = {name: Path(folder, name).read_bytes() for name in _project_files(folder)}
    except (OSError, yaml.YAMLError, AttributeError, TypeError):
        return None
    texts = (content.decode(errors="replace") for content in contents.values() if b"env_var" in content)
    variables = {name: os.environ.get(name) for text in texts for _, name in VARIABLE.findall(text)}
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
    return digest(RELEASE, [*map(version, PROGRAMS + more_programs)], hashes, variables)


def state_of(warehouse: Path) -> str:
    """It does not open the file: closing it would release this process's lock."""
    found = [path.stat() for path in (warehouse, Path(f"{warehouse}.wal")) if path.exists()]
    return digest([(one.st_size, one.st_mtime_ns) for one in found if one.st_size])


def read_profile(folder: Path) -> tuple[dict[str, Any], dict[str, Any]] | None:
    """The options and the settings of the target `local`, as they are written."""
    with suppress(OSError, yaml.YAMLError, LookupError, AttributeError, TypeError):
        local = yaml.safe_load((folder / "profiles.yml").read_bytes())["firstparty"]["outputs"]["local"]
        return local.get("config_options") or {}, local.get("settings") or {}
    return None


def _project_files(folder: Path) -> list[str]:
    settings = yaml.safe_load((folder / "dbt_project.yml").read_bytes())
    given = [settings.get(name, default) for name, default in FOLDERS.items()]
    tops = [top for one in given for top in ([one] if isinstance(one, str) else one)]
    if any("{{" in top for top in tops):
        raise TypeError("Only dbt can tell where that is.")
    below = (name for top in tops for name in glob.glob(f"{glob.escape(top)}/**", root_dir=folder, recursive=True))
    return [name for name in [*FILES, *below] if Path(folder, name).is_file()]


def target_folder(folder: Path) -> Path:
    target = os.environ.get("DBT_ENGINE_TARGET_PATH") or os.environ.get("DBT_TARGET_PATH") or "target"
    return folder / target
