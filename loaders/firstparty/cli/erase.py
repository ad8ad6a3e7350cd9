"""firstparty erase"""

import shlex
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import click

from firstparty.building import record
from firstparty.cli.options import json_option
from firstparty.cli.places import built_warehouse, checked_project, kept_downloads, store_address, warehouse_path
from firstparty.cli.steps import whole_build
from firstparty.cli.targets import is_on_spark
from firstparty.config.project import Project
from firstparty.errors import CallError
from firstparty.exporting.ledger import export_of, sent_without_owners
from firstparty.landing import raw
from firstparty.output import console, print_error, print_progress, to_json
from firstparty.people.finding import Id, checked_id_type, erased_at
from firstparty.people.receipt import print_receipt
from firstparty.people.scanning import count_fixes, scan
from firstparty.people.sharing import count_sharing_an_address, ids_to_erase, rival_profiles
from firstparty.people.traces import clear_traces
from firstparty.request import Request
from firstparty.summary.printing import print_troubles
from firstparty.summary.reading import erased_lines
from firstparty.warehouse import compacting, dev_copy
from firstparty.warehouse.sql import fetch, has_table

MAX_LISTED_PROFILES = 50
UNDECLARED_FEEDS = "select distinct feed from raw.files anti join staging.stg_feeds using (feed) order by feed"
LINES_WITHOUT_ID = "select count(*) from intermediate.int_records where is_filtered and user_key is null"


@click.command()
@click.argument("id_type", metavar="TYPE")
@click.argument("value")
@click.option("--all", "takes_all", is_flag=True, help="If the id stands in the lines of several profiles: erase all.")
@click.option("--owner", "takes_owner", is_flag=True, help="Or: erase only the one that the id belongs to.")
@json_option
def erase(id_type: str, value: str, takes_all: bool, takes_owner: bool, as_json: bool) -> None:
    """Remove a person, under all their ids, from every table. It cannot be undone.

    Their lines in later files are blanked too. The sources and your backups are not changed.
    `firstparty explain TYPE VALUE` shows beforehand who that is.
    """
    if takes_all and takes_owner:
        raise click.UsageError("Choose one of --all and --owner.")
    project = checked_project(Request("erase"))
    id_type = checked_id_type(project, id_type, value)
    if not _is_settled(project):  # The id is cleaned, and the person's others are found, by what has been built.
        with _on_failure("Nobody was erased. Mend the build, and erase again."):
            whole_build(project, Request("rebuild"))
    with built_warehouse() as connection:
        ids = ids_to_erase(connection, id_type, value, takes_all)
        if project.id_types[id_type].cleaned_as == "phone" and any(feed.country for feed in project.feeds.values()):
            _refuse_a_national_number(ids[0])
        if not (takes_all or takes_owner) and (profiles := rival_profiles(connection, ids)):
            _refuse(profiles, as_json)
        sharing_count = count_sharing_an_address(connection, ids)
        earlier_at = erased_at(connection, ids[0])
        print_progress("Searching every table")
        before = scan(connection, ids)

    clear_traces(project, warehouse_path())
    dev_copy.discard(project.folder, warehouse_path(), print_progress)
    with _on_failure("The erasure is not finished. Mend the build, and erase again."):
        build, summary = whole_build(project, Request("erase", id_type=id_type, id_value=value, takes_all=takes_all))
        if not _is_settled(project):
            build, _ = whole_build(project, Request("rebuild"))
    uncleared = clear_traces(project, warehouse_path())

    with built_warehouse() as connection:
        print_progress("Searching every table again")
        after = scan(connection, ids)
        sent = [export_of(table) for table, found in after.items() if found.row_count]
        sent += sent_without_owners(connection, [table for table, found in before.items() if found.row_count])
        after = {table: found for table, found in after.items() if not export_of(table)}
        receipt = {
            "warehouse": store_address(),
            "run_id": summary["run_id"],
            "erased_at": erased_at(connection, ids[0]),
            "was_erased_before": earlier_at is not None,
            "profile_count": len({one.profile_key for one in ids if one.profile_key}),
            "profiles_sharing_an_address": sharing_count,
            "ids": Counter(one.id_type for one in ids if one.profile_key),
            "lines": erased_lines(connection, summary["run_id"]),
            "filtered_lines_without_id": connection.execute(LINES_WITHOUT_ID).fetchall()[0][0],
            "table_count": len(after),
            "tables": [
                {"table": table, "before": before[table].row_count if table in before else 0, "after": found.row_count}
                for table, found in after.items()
                if found.row_count or (table in before and before[table].row_count)
            ],
            "is_gone": not any(found.sure_count for found in after.values()),
            "exports": sorted({name.lower() for name in sent if name}),
            "is_compacted": not compacting.is_due(connection),
            "fixes_naming_them": count_fixes(connection, ids),
            "uncleared_files": uncleared,
            "kept_downloads": kept_downloads(),
            "undeclared_feeds": [row["feed"] for row in fetch(connection, UNDECLARED_FEEDS)],
        }
    if is_on_spark() and warehouse_path().exists():
        print_progress(f"{warehouse_path()} is not a part of the lake. Erase the person there too, or delete it.")
    if as_json:
        click.echo(to_json(receipt, indent=2))
    else:
        print_troubles(console(), summary | {"warnings": []})
        print_receipt(console(), receipt, is_on_spark())
    is_done = receipt["is_gone"] and receipt["is_compacted"] and not uncleared
    raise SystemExit(0 if is_done and not build.exit_status else 1)


def _refuse(profiles: list[dict[str, Any]], as_json: bool) -> NoReturn:
    choices = [{"profile_id": profile["profile_id"], "command": _command_for(profile)} for profile in profiles]
    lines = [f"{one['command']}  # the profile {one['profile_id']}" for one in choices[:MAX_LISTED_PROFILES]]
    lines += [f"and {len(choices) - len(lines):,} more; `--json` lists all"] * (len(choices) > len(lines))
    heading = f"Nobody was erased: that id stands in the lines of {len(choices):,} profiles."
    print_error(f"{heading} Add --all to erase them all, or choose:", "\n".join(lines))
    if as_json:
        click.echo(to_json({"profiles": choices}, indent=2))
    raise SystemExit(2)


def _command_for(profile: dict[str, Any]) -> str:
    options = ["--target", "spark"] * is_on_spark() + ["--owner"] * profile["is_shared"]
    options += ["--"] * profile["id_value"].startswith("-")
    return shlex.join(["firstparty", "erase", *options, profile["id_type"], profile["id_value"]])


def _refuse_a_national_number(given: Id) -> None:
    """Lines may hold it as it was typed, under a key that the feed's `country` has given it."""
    if not given.profile_key and not given.id_value.startswith("+"):
        raise CallError("Nobody was erased. Write the number with + and its country's code, as it is matched.")


@contextmanager
def _on_failure(message: str) -> Iterator[None]:
    try:
        yield
    except SystemExit:
        print_error(message, "")
        raise


def _is_settled(project: Project) -> bool:
    with built_warehouse() as connection:
        return (
            not raw.is_edited_since(connection, project.folder)
            and not record.is_behind(connection)
            and has_table(connection, "intermediate", "int_stored_records")
            and not compacting.needs_another_build(connection)
        )
