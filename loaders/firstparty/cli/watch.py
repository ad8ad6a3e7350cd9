"""firstparty watch"""

import re
import signal
import time
from contextlib import suppress

import click

from firstparty.cli.options import export_option, rename_option
from firstparty.cli.places import checked_project
from firstparty.cli.steps import Cancelled
from firstparty.cli.watcher import Watcher, log
from firstparty.config.exports import choose_exports
from firstparty.request import Request

SECONDS_BY_UNIT = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
SECONDS_BETWEEN_LOOKS = 0.5  # at the clock and at feeds.yml


@click.command()
@click.option("--every", default="10m", show_default=True, metavar="TIME", help="How often to check: 30s, 5m, 1h, 1d.")
@rename_option
@export_option
def watch(every: str, renames: bool, exports: bool) -> None:
    """Run each feed on its `schedule` or, if it has none, when a check finds a new file.

    It goes on until Ctrl-C or SIGTERM, whatever fails, and follows edits of feeds.yml.
    """
    length = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([smhd])", every.strip().lower())
    if not length or not float(length[1]):
        raise click.BadParameter(f"{every!r} is not a time with its unit, such as 30s, 5m or 1h.", param_hint="--every")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt, Cancelled):
        folder = checked_project(Request()).folder
        if exports:
            choose_exports(folder)
        watcher = Watcher(folder, float(length[1]) * SECONDS_BY_UNIT[length[2]], renames, exports)
        while True:
            watcher.step()
            time.sleep(SECONDS_BETWEEN_LOOKS)
    log("Stopped.")
