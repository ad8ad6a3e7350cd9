"""firstparty init"""

import os
import re
import shlex
import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import click

import firstparty

# pyproject.toml puts these in the wheel.
PROJECT = ["dbt_project.yml", "profiles.yml", "models", "macros", "seeds", "tests/dbt", "docs"]
SAMPLE = ["feeds.yml", "examples/shop"]
EXAMPLES = ["audience_studio", "kevel_audience", "blueconic", "tealium"]
SAMPLE_SEEDS = ["field_rules", "value_mappings", "attribute_settings", "event_specs"]

GITIGNORE = "*.duckdb\n*.duckdb.*\n.user.yml\n.venv/\nlogs/\ntarget/\n"
EMPTY_FEEDS = """\
# docs/feeds.md lists every setting. To start, put a CSV file in drop/crm/ and take the # off these lines.
feeds:
#  crm:
#    kind: users
#    sources: [drop/crm/]
#    ids: {customer_id: Customer ID, email: Email}
"""


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--empty", is_flag=True, help="Leave out the sample shop's feeds, files, rules and processor.")
@click.option("--example", type=click.Choice(EXAMPLES), help="In the shop's place, a set-up like that product's.")
def init(folder: Path, empty: bool, example: str | None) -> None:
    """Write a project of your own to DIR."""
    if empty and example:
        raise click.UsageError("Choose either --empty or --example.")
    names = PROJECT if empty or example else PROJECT + SAMPLE
    written = dict.fromkeys([*names, "feeds.yml", *["drop"] * bool(example)])
    if taken := [name for name in written if (folder / name).exists()]:
        raise click.UsageError(
            f"{folder} already holds {', '.join(taken)}. Nothing was written; choose another folder."
        )
    try:
        _copy_project(folder, names)
        if empty or example:
            _remove_sample(folder)
        if example:
            _copy_example(_template() / "examples" / example, folder)
    except OSError as error:
        raise click.UsageError(f"{folder} cannot be written: {error}") from None
    step = "declare a feed in feeds.yml, and then run" if empty else "import its sample files with"
    click.echo(f"Wrote a project to {folder}. Next, {step}:\n\n  cd {shlex.quote(str(folder))} && firstparty run")


def _template() -> Path:
    """An editable install has no copy of the project: it is the checkout itself."""
    package = Path(firstparty.__file__).parent
    return package / "project" if (package / "project").is_dir() else package.parents[1]


def _copy_project(folder: Path, names: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        if (_template() / name).is_dir():
            shutil.copytree(_template() / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copyfile(_template() / name, folder / name)
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_text(GITIGNORE)


def _remove_sample(folder: Path) -> None:
    (folder / "feeds.yml").write_text(EMPTY_FEEDS)
    for seed in (folder / "seeds" / f"{name}.csv" for name in SAMPLE_SEEDS):
        seed.write_bytes(seed.read_bytes().splitlines(keepends=True)[0])
    for path in (folder / "models/processors").iterdir():
        path.unlink()
    _name_processors(folder, "processors: {}")


def _copy_example(example: Path, folder: Path) -> None:
    """Its feeds go by when a file came, which git and wheels do not keep: now, or on the day of a dated folder."""
    for path in sorted(filter(Path.is_file, example.rglob("*"))):
        if path.name == "vars.yml":
            _name_processors(folder, path.read_text().strip())
            continue
        copy = folder / path.relative_to(example)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
        with suppress(ValueError):
            noon = datetime.fromisoformat(f"{path.parent.name}T12:00Z").timestamp()
            os.utime(copy, (noon, noon))


def _name_processors(folder: Path, setting: str) -> None:
    settings = folder / "dbt_project.yml"
    settings.write_text(re.sub(r"processors: \{.*\}", setting, settings.read_text()))
