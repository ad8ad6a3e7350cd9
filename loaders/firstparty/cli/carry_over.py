"""firstparty carry-over"""

import click

from firstparty.cli.places import built_warehouse, project_folder, refuse_older_format
from firstparty.errors import CallError
from firstparty.output import console, print_progress
from firstparty.terminal import counted
from firstparty.warehouse.sql import fetch, own_tables

CONTENTS = """
    select (select count(*) from raw.files where status = 'landed') as files, (select count(*) from raw.lines) as lines,
        exists (from raw.pruned_parts) as has_pruned
"""


@click.command("carry-over")
def carry_over() -> None:
    """Copy the warehouse's `raw` to a new lake, to go on with Spark.

    The lake is the folder or bucket in FIRSTPARTY_LAKE. The warehouse stays as it is.
    """
    from firstparty.lake.lake import Lake  # These would slow every command.
    from firstparty.lake.tables import claim
    from firstparty.lake.window import window_on

    lake = Lake.named()
    with built_warehouse() as connection:
        refuse_older_format(connection)
        [contents] = fetch(connection, CONTENTS)
        if contents["has_pruned"]:
            raise CallError("This warehouse has been pruned, and `prune` does not work on the target spark.")
        with window_on(lake, project_folder(), print_progress) as window:
            claim(lake)
            if window.tables.number:
                raise CallError(f"{lake.address} has had a run already. Name an empty or new place.")
            for name in (name for name in own_tables(connection) if name.startswith(("raw.", "sent_rows."))):
                window.stage(name, cursor=connection)
            window.tables.commit()
    carried = f"{counted(contents['files'], 'file')} and {counted(contents['lines'], 'line')}"
    console().print(f"Carried {carried} over to {lake.address}. Next: firstparty run --target spark")
