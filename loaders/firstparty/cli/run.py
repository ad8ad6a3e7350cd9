"""firstparty run"""

import click

from firstparty.cli.build import run_build
from firstparty.cli.output import print_error, to_json
from firstparty.cli.summary import print_summary, read_summary
from firstparty.cli.warehouse import open_warehouse, project_folder, warehouse_path
from firstparty.config.project import load_project
from firstparty.landing import raw


@click.command()
@click.option("--feed", "chosen_feeds", metavar="NAME", multiple=True, help="Land only this feed's files. Repeatable.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON.")
def run(chosen_feeds: tuple[str, ...], as_json: bool) -> None:
    """Land new files, build the tables, and sum up each file."""
    project = load_project(project_folder(), _past_feeds())
    project.feeds_to_land(chosen_feeds)

    build = run_build(project.folder, chosen_feeds)
    if build.errors:
        print_error(
            "The build failed. Files that landed are safe; logs/dbt.log has the details.", "\n".join(build.errors)
        )
        raise SystemExit(2 if build.exit_status == 2 else 1)

    with open_warehouse() as connection:
        summary = read_summary(connection, build.failed_tests)
    if as_json:
        click.echo(to_json(summary, indent=2))
    else:
        print_summary(summary, has_feeds=bool(project.feeds))
    raise SystemExit(1 if build.exit_status else 0)


def _past_feeds() -> set[str]:
    if not warehouse_path().exists():
        return set()
    with open_warehouse() as connection:
        return raw.known_feeds(connection)
