"""firstparty carry-over"""

import click

from firstparty.cli.places import built_warehouse, refuse_older_format
from firstparty.errors import CallError
from firstparty.output import console, print_progress
from firstparty.terminal import counted
from firstparty.warehouse.sql import fetch

CONTENTS = """
    select (select count(*) from raw.files where status = 'landed') as files, (select count(*) from raw.lines) as lines,
        exists (from raw.erased_ids) as has_erased, exists (from raw.pruned_parts) as has_pruned
"""


@click.command("carry-over")
def carry_over() -> None:
    """Copy the warehouse's `raw` to a new lake, to go on with Spark.

    The lake is the folder or bucket in FIRSTPARTY_LAKE. The warehouse stays as it is.
    """
    from firstparty.lake import commits  # These would slow every command.
    from firstparty.lake.lake import Lake
    from firstparty.lake.locking import locked

    lake = Lake.named()
    with built_warehouse() as connection:
        refuse_older_format(connection)
        [contents] = fetch(connection, CONTENTS)
        if contents["has_erased"]:
            raise CallError(
                "People have been erased from this warehouse. `erase` does not work on the target spark yet, "
                "so the next file that names them would bring them back."
            )
        if contents["has_pruned"]:
            raise CallError("This warehouse has been pruned, and `prune` does not work on the target spark yet.")
        with locked(lake, print_progress):
            commits.claim(lake)
            if commits.latest(lake):
                raise CallError(f"{lake.address} has had a run already. Name an empty or new place.")
            commits.commit(lake, connection)
    carried = f"{counted(contents['files'], 'file')} and {counted(contents['lines'], 'line')}"
    console().print(f"Carried {carried} over to {lake.address}. Next: firstparty run --target spark")
