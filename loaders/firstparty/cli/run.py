"""firstparty run"""

from pathlib import Path

import click

from firstparty.cli.options import export_option, json_option, rename_option, report_option
from firstparty.cli.places import checked_project, open_warehouse
from firstparty.cli.steps import carry_out
from firstparty.config.exports import choose_exports
from firstparty.landing import raw
from firstparty.request import Request


@click.command()
@click.option("--feed", "feeds", metavar="NAME", multiple=True, help="Land only this feed's files. Repeatable.")
@click.option("--dry-run", "is_dry", is_flag=True, help="Show what would happen, and store nothing.")
@click.option("--all-files", is_flag=True, help="In a dry run: read every file, as if none had been imported.")
@click.option("--force", "is_forced", is_flag=True, help="Build every model, even if nothing has changed.")
@report_option
@rename_option
@export_option
@json_option
def run(
    feeds: tuple[str, ...],
    is_dry: bool,
    all_files: bool,
    is_forced: bool,
    report: Path | None,
    renames: bool,
    exports: bool,
    as_json: bool,
) -> None:
    """Land new files, build the tables, and sum up each file."""
    if all_files and not is_dry:
        raise click.UsageError(
            "--all-files goes with --dry-run. To read files again for good, use `firstparty reload`."
        )
    if report and not is_dry:
        raise click.UsageError("--report goes with --dry-run. After a real run, use `firstparty report`.")
    past_feeds = _past_feeds() if all_files else []
    request = Request(
        "run", [*feeds], is_dry, all_files, past_feeds, str(report) if report else None, is_forced=is_forced
    )
    project = checked_project(request, migrates=True)
    if exports or is_dry:
        choose_exports(project.folder, connects=not is_dry)
    carry_out(project, request, as_json, renames and not is_dry, exports and not is_dry)


def _past_feeds() -> list[str]:
    with open_warehouse() as connection:
        return sorted(raw.known_feeds(connection))
