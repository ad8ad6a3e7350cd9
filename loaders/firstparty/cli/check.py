"""firstparty check"""

from dataclasses import replace
from pathlib import Path

import click

from firstparty.cli.options import json_option, report_option
from firstparty.cli.places import checked_project
from firstparty.cli.steps import carry_out
from firstparty.landing.checking import main_files
from firstparty.landing.finding import takes_name
from firstparty.output import print_progress
from firstparty.request import Request


@click.command()
@click.argument("feed")
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@report_option
@json_option
def check(feed: str, paths: tuple[Path, ...], report: Path | None, as_json: bool) -> None:
    """Dry-run local files as if they had just been sent to FEED.

    Nothing is stored, and the sources are not read. In a feed with dated folders, a file belongs to the folder that
    it lies in if that is named as a date, and else to today's. Linked files are found beside them.
    """
    request = Request("check", [feed], is_dry=True, report=str(report) if report else None)
    project = checked_project(request, migrates=True)
    settings = project.feeds[feed]
    files = main_files(settings, [*dict.fromkeys(path.absolute() for path in paths)])
    if not files:
        raise click.UsageError("That is a linked file. Name its main file, and keep it beside that.")
    for name in (path.name for path in files):
        if not any(takes_name(settings, source, name) for source in settings.sources):
            print_progress(f"Warning: sent under this name, {name} would not be taken. See the feed's `files`.")
    carry_out(project, replace(request, paths=[*map(str, files)]), as_json)
