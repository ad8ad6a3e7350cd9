"""firstparty init"""

import re
import shlex
import shutil
from pathlib import Path

import click

import firstparty

# pyproject.toml puts these in the wheel.
PROJECT = ["dbt_project.yml", "profiles.yml", "models", "macros", "seeds", "tests/dbt", "docs"]
SAMPLE = ["feeds.yml", "examples/shop"]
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
def init(folder: Path, empty: bool) -> None:
    """Write a project of your own to DIR."""
    names = PROJECT if empty else PROJECT + SAMPLE
    if taken := [name for name in dict.fromkeys([*names, "feeds.yml"]) if (folder / name).exists()]:
        raise click.UsageError(
            f"{folder} already holds {', '.join(taken)}. Nothing was written; choose another folder."
        )
    try:
        _write_project(folder, names, empty)
    except OSError as error:
        raise click.UsageError(f"{folder} cannot be written: {error}") from None
    step = "declare a feed in feeds.yml, and then run" if empty else "import the sample shop with"
    click.echo(f"Wrote a project to {folder}. Next, {step}:\n\n  cd {shlex.quote(str(folder))} && firstparty run")


def _write_project(folder: Path, names: list[str], is_empty: bool) -> None:
    package = Path(firstparty.__file__).parent
    # An editable install has no copy of the project: it is the checkout itself.
    template = package / "project" if (package / "project").is_dir() else package.parents[1]
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        if (template / name).is_dir():
            shutil.copytree(template / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copyfile(template / name, folder / name)
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_text(GITIGNORE)
    if is_empty:
        (folder / "feeds.yml").write_text(EMPTY_FEEDS)
        for seed in (folder / "seeds" / f"{name}.csv" for name in SAMPLE_SEEDS):
            seed.write_bytes(seed.read_bytes().splitlines(keepends=True)[0])
        for path in (folder / "models/processors").iterdir():
            path.unlink()
        settings = folder / "dbt_project.yml"
        settings.write_text(re.sub(r"processors: \{.*\}", "processors: {}", settings.read_text()))
