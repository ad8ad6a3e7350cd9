"""firstparty run, and the steps that it shares with every command that builds."""

from pathlib import Path
from typing import Any, NoReturn

import click

from firstparty.cli.build import Build, run_build
from firstparty.cli.options import export_option, json_option, rename_option, report_option
from firstparty.cli.places import checked_project, open_warehouse
from firstparty.cli.targets import is_on_spark, print_target_hint, refuse_on_spark
from firstparty.config.exports import choose_exports
from firstparty.config.project import Project
from firstparty.errors import WarehouseError
from firstparty.landing import raw
from firstparty.landing.known import KnownFiles
from firstparty.output import console, print_error, to_json
from firstparty.request import Request
from firstparty.source_changes.renaming import Renaming, rename_done
from firstparty.summary.printing import print_summary


class Cancelled(SystemExit):
    """By Ctrl-C or SIGTERM."""


class NotStarted(SystemExit):
    """The warehouse could not be opened."""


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
    if is_dry:
        refuse_on_spark("--dry-run")
    if all_files and not is_dry:
        raise click.UsageError(
            "--all-files goes with --dry-run. To read files again for good, use `firstparty reload`."
        )
    if report and not is_dry:
        raise click.UsageError("--report goes with --dry-run. After a real run, use `firstparty report`.")
    if exports:
        refuse_on_spark("--export")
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


def carry_out(
    project: Project, request: Request, as_json: bool, renames: bool = False, exports: bool = False
) -> NoReturn:
    build, summary = whole_build(project, request)
    if renames:
        summary["renaming"] = vars(_rename(project, request, summary["run_id"]))
    if not as_json:
        print_summary(console(), summary)
        print_target_hint(summary["needs_attention"])
    status = 1 if build.exit_status or (renames and summary["renaming"]["errors"]) else 0
    if summary.get("exports_error"):
        status = 2
    if exports:
        from firstparty.cli.export import export_after_run  # Its imports would slow every run.

        summary["exports"], export_status = export_after_run(project.folder, prints=not as_json)
        status = max(status, export_status)
    if as_json:
        click.echo(to_json(summary, indent=2))
    raise SystemExit(status)


def _rename(project: Project, request: Request, run_id: int) -> Renaming:
    try:
        with open_warehouse() as connection:
            feeds = [KnownFiles(connection, name, feed) for name, feed in project.feeds.items()]
    except WarehouseError as error:
        return Renaming(errors=[str(error)])
    return rename_done(feeds, project.feeds_for(request), project.folder, run_id)


def whole_build(project: Project, request: Request) -> tuple[Build, dict[str, Any]]:
    """The build and its summary. Exits if it did not get that far."""
    if is_on_spark():
        from firstparty.cli.spark import run_on_spark  # Its imports would slow every command.

        build = run_on_spark(project, request)
    else:
        build = run_build(project.folder, request)
    if build.is_cancelled:
        print_error(
            "Cancelled. " + ("Nothing was stored." if request.is_dry else "Run it again to finish the job."), ""
        )
        raise Cancelled(1)
    if build.summary is None:
        if build.has_started:
            heading = "The build failed. Files that landed are safe; logs/dbt.log has the details."
        else:
            heading = "The build could not start."
        print_error(heading, "\n".join(build.errors))
        raise SystemExit(1) if build.has_started else SystemExit(2) if build.exit_status == 2 else NotStarted(1)
    if build.trouble:
        print_error("Needs attention", build.trouble)
    return build, build.summary
