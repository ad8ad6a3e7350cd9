"""firstparty erase"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import click

from firstparty.building import record
from firstparty.cli.options import json_option
from firstparty.cli.places import built_warehouse, checked_project, warehouse_path
from firstparty.cli.run import whole_build
from firstparty.config.project import Project
from firstparty.landing import raw
from firstparty.output import console, print_error, print_progress, to_json
from firstparty.people.finding import checked_id_type, erased_at, ids_of_person
from firstparty.people.receipt import print_receipt
from firstparty.people.scanning import scan
from firstparty.report.writing import remove_reports
from firstparty.request import Request
from firstparty.summary.printing import print_troubles
from firstparty.summary.reading import erased_lines
from firstparty.warehouse import compacting, dev_copy
from firstparty.warehouse.opening import fetch

UNDECLARED_FEEDS = "select distinct feed from raw.files anti join staging.stg_feeds using (feed) order by feed"
LAST_STATUS = "select max_by(status, run_id) from raw.runs"
LINES_WITHOUT_ID = "select count(*) from intermediate.int_records where is_filtered and user_key is null"


@click.command()
@click.argument("id_type", metavar="TYPE")
@click.argument("value")
@json_option
def erase(id_type: str, value: str, as_json: bool) -> None:
    """Remove a person, under all their ids, from every table. It cannot be undone.

    Their lines in later files are blanked too. The sources and your backups are not changed.
    `firstparty explain TYPE VALUE` shows beforehand who that is.
    """
    project = checked_project(Request("erase"))
    id_type = checked_id_type(project, id_type, value)
    if not _is_settled(project):  # The id is cleaned, and the person's others are found, by what has been built.
        with _on_failure("Nobody was erased. Mend the build, and erase again."):
            whole_build(project, Request("rebuild"))
    with built_warehouse() as connection:
        ids = ids_of_person(connection, id_type, value)
        earlier_at = erased_at(connection, ids[0])
        print_progress("Searching every table")
        before = scan(connection, ids)

    remove_reports(project.folder)
    if (copy := project.folder / dev_copy.NAME).exists() and not copy.samefile(warehouse_path()):
        print_progress(f"Deleting {copy.name}. The next build on the target dev takes a new copy.")
        dev_copy.remove(copy)
    with _on_failure("The erasure is not finished. Mend the build, and erase again."):
        build, summary = whole_build(project, Request("erase", id_type=id_type, id_value=value))
        if not _is_settled(project):
            build, _ = whole_build(project, Request("rebuild"))

    with built_warehouse() as connection:
        print_progress("Searching every table again")
        after = scan(connection, ids)
        receipt = {
            "warehouse": str(warehouse_path()),
            "run_id": summary["run_id"],
            "erased_at": erased_at(connection, ids[0]),
            "was_erased_before": earlier_at is not None,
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
            "is_compacted": not compacting.is_due(connection),
            "undeclared_feeds": [row["feed"] for row in fetch(connection, UNDECLARED_FEEDS)],
        }
    if as_json:
        click.echo(to_json(receipt, indent=2))
    else:
        print_troubles(console(), summary | {"warnings": []})
        print_receipt(console(), receipt)
    raise SystemExit(0 if receipt["is_gone"] and receipt["is_compacted"] and not build.exit_status else 1)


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
            not raw.is_edited_since(connection, project)
            and not record.behind(connection)
            and connection.execute(LAST_STATUS).fetchall() == [("completed",)]
            and not compacting.needs_another_build(connection)
        )
