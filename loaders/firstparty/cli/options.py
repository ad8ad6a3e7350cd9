"""The options that several commands have."""

import os
from pathlib import Path
from typing import Any

import click

from firstparty.report import DRY_RUN_REPORT


class ReportPath(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(str(super().convert(value, param, ctx))).absolute()
        if os.path.lexists(path) and path.suffix.lower() not in (".html", ".htm"):
            self.fail(f"{value} is there already, and is not named like a report. End the name in .html.", param, ctx)
        return path


REPORT_PATH = ReportPath(dir_okay=False)


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for a program.")
file_id_option = click.option(
    "--file-id", type=int, metavar="ID", help="One version of a file, by its file_id in import_files."
)
report_option = click.option(
    "--report",
    metavar="PATH",
    type=REPORT_PATH,
    help=f"Where a dry run writes its report. By default {DRY_RUN_REPORT}.",
)
export_option = click.option("--export", "exports", is_flag=True, help="Then send the exports in exports.yml.")
rename_option = click.option(
    "--rename-done", "renames", is_flag=True, help="Then add .done to each file that all its feeds have landed."
)
