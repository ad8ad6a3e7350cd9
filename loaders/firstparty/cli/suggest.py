"""firstparty suggest"""

import os
from dataclasses import asdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from firstparty.cli.places import open_warehouse, project_folder
from firstparty.config.feeds import KINDS
from firstparty.config.feeds_file import read_feeds
from firstparty.errors import CallError, FileError
from firstparty.output import to_json
from firstparty.release import TEMPLATE, is_outdated
from firstparty.suggest.printing import as_text
from firstparty.suggest.sample import Sample
from firstparty.suggest.suggestion import Surroundings, Wishes, suggest_for


@click.command()
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--feed", metavar="NAME", help="The feed's name. By default it comes from the file's.")
@click.option("--kind", type=click.Choice(KINDS), help="The feed's kind, in place of the guess.")
@click.option("--table", metavar="NAME", help="Only this sheet of a workbook, or member of an archive.")
@click.option("--day-first/--month-first", "is_day_first", default=None, help="How to read a date such as 03/02/2021.")
@click.option("--json", "as_json", is_flag=True, help="Print the feeds, rules, id types and notes as JSON.")
def suggest(
    path: Path, feed: str | None, kind: str | None, table: str | None, is_day_first: bool | None, as_json: bool
) -> None:
    """Print feeds and rules to start from, from the first 1,000 records of each table in a sample.

    It needs no project, and changes nothing.
    """
    sample, project, name = Path(os.path.abspath(path)), _project(), feed and feed.strip()
    taken = read_feeds(project / "feeds.yml") if project else {}
    if name is not None and (name in taken or not name or not name.isprintable()):
        raise click.BadParameter(f"{name!r} is in feeds.yml already, or is no name.", param_hint="--feed")
    if not sample.is_file():
        raise click.BadParameter("A pipe cannot be a feed's source. Save it as a file.", param_hint="PATH")
    models_folder = project if project and not is_outdated(project) else TEMPLATE
    around = Surroundings(project, taken, partial(open_warehouse, waits=False))
    try:
        with TemporaryDirectory() as scratch:
            wishes = Wishes(name, kind, table, is_day_first)
            suggestion = suggest_for(Sample(sample, models_folder, Path(scratch)), wishes, around)
    except (CallError, FileError, OSError) as error:
        raise CallError(f"{click.format_filename(path)}: {error}") from None
    click.echo(to_json(asdict(suggestion), indent=2) + "\n" if as_json else as_text(suggestion), nl=False)


def _project() -> Path | None:
    try:
        folder = project_folder()
    except click.UsageError:
        return None
    return folder if (folder / "feeds.yml").exists() else None
