"""Checks the var `processors` in dbt_project.yml, which names the model that processes a feed."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import yaml

from firstparty.config.problems import unknown

PLACE = "dbt_project.yml, vars: processors"


def read_processors(folder: Path) -> Any:
    """Each feed's model, once processor_problems has found none."""
    try:
        variables = yaml.load((folder / "dbt_project.yml").read_bytes(), yaml.BaseLoader)["vars"]
        processors = variables.get("processors") or variables["firstparty"]["processors"]
    except (OSError, yaml.YAMLError, KeyError, TypeError, AttributeError):
        return {}  # There are none, or dbt will say what is wrong with its file.
    return {} if processors in ("", "null", "~") else processors


def processor_problems(folder: Path, feeds: Collection[str]) -> Iterator[str]:
    processors = read_processors(folder)
    if not isinstance(processors, dict) or not all(isinstance(model, str) for model in processors.values()):
        yield f"{PLACE}: expected one model for each feed, such as `{{crm: crm_cleaned}}`. Chain others with ref()."
        return
    paths = [path for path in folder.glob("models/**/*") if path.suffix in (".sql", ".py")]
    for feed, model in processors.items():
        if feed not in feeds:
            yield f"{PLACE}: {unknown('feed', feed, feeds)}"
        elif model not in (path.stem for path in paths):
            offered = sorted(path.stem for path in paths if "processors" in path.relative_to(folder).parts)
            yield f"{PLACE}: {feed}: {unknown('model', model, offered)} See models/processors/."
