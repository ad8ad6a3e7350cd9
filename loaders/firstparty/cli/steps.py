"""The steps of every command that builds: the build itself, then renaming, the summary and the exports."""

from typing import Any, NoReturn

import click

from firstparty.cli.build import Build, run_build
from firstparty.cli.places import open_warehouse
from firstparty.cli.targets import is_on_spark, print_target_hint
from firstparty.config.project import Project
from firstparty.errors import WarehouseError
from firstparty.landing.known import KnownFiles
from firstparty.output import console, print_error, to_json
from firstparty.request import Request
from firstparty.source_changes.renaming import Renaming, rename_done
from firstparty.summary.printing import print_summary


class Cancelled(SystemExit):
    """By Ctrl-C or SIGTERM."""


class NotStarted(SystemExit):
    """The warehouse could not be opened."""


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
