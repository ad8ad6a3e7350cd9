"""Checks the var `processors` in dbt_project.yml, which names the model that processes a feed."""

from collections.abc import Collection, Iterator
from pathlib import Path

import yaml

from firstparty.config.problems import unknown

PLACE = "dbt_project.yml, vars: processors"


def processor_problems(folder: Path, feeds: Collection[str]) -> Iterator[str]:
    try:
        variables = yaml.load((folder / "dbt_project.yml").read_bytes(), yaml.BaseLoader)["vars"]
        processors = variables.get("processors") or variables["firstparty"]["processors"]
    except (OSError, yaml.YAMLError, KeyError, TypeError, AttributeError):
        return  # There are none, or dbt will say what is wrong with its file.
    if processors in ("", "null", "~"):
        return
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
