"""The `firstparty` command: a thin front on dbt and the warehouse."""

import atexit
import gc
from collections import UserDict
from functools import cache
from importlib import import_module
from typing import Any

import click
import duckdb

from firstparty.cli.targets import with_target
from firstparty.errors import CallError, ConfigError, OutdatedError, WarehouseError
from firstparty.output import print_error
from firstparty.release import RELEASE


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ConfigError as error:
            undone = "Nothing was sent. " if ctx.invoked_subcommand == "export" else "Nothing was imported. "
            print_error(undone * (not _only_reads(ctx)) + "Mend the configuration:", str(error))
            ctx.exit(2)
        except (CallError, OutdatedError) as error:
            print_error("It cannot be shown:" if _only_reads(ctx) else "Nothing was changed.", str(error))
            ctx.exit(2)
        except WarehouseError as error:
            print_error("The warehouse cannot be opened:", str(error))
            ctx.exit(1)
        except (duckdb.CatalogException, duckdb.BinderException) as error:
            advice = "Run `firstparty run`. If you have edited a model, keep the columns that it had."
            print_error("A table is not built, or not as expected:", f"{str(error).splitlines()[0]}\n{advice}")
            ctx.exit(1)


def _only_reads(ctx: click.Context) -> bool:
    return ctx.invoked_subcommand in READING


STARTING = ["init", "add", "suggest", "upgrade", "carry-over"]
IMPORTING = ["run", "watch", "upload", "check"]
CHANGING = ["approve", "retract", "reload", "erase", "prune", "backup", "export"]
READING = ["preview", "status", "report", "rejects", "query", "explain", "lineage", "docs"]
MODULES = {"approve": "decide", "retract": "decide", "reload": "decide"}  # where it is not the command's name


@cache
def _command(name: str) -> click.Command:
    function = name.replace("-", "_")
    command: click.Command = getattr(import_module(f"firstparty.cli.{MODULES.get(name, function)}"), function)
    return command if name in STARTING else with_target(command)


class Lazily(UserDict[str, Any]):
    """A command is imported when it is called for. All of them together take a second."""

    def __getitem__(self, name: str) -> click.Command:
        return _command(self.data[name])


@click.group(cls=Commands, commands=Lazily({name: name for name in [*STARTING, *IMPORTING, *CHANGING, *READING]}))
@click.version_option(RELEASE, prog_name="firstparty")
def main() -> None:
    """Turn dropped customer files into profiles.

    Exit status: 0 done, 1 needs attention, 2 wrong call or configuration.
    """
    atexit.register(gc.freeze)  # or Python spends a tenth of a second on garbage as it ends
