"""The `firstparty` command: a thin front on dbt and the warehouse."""

from typing import Any

import click
import duckdb

from firstparty.cli.carry_over import carry_over
from firstparty.cli.check import check
from firstparty.cli.decide import approve, reload, retract
from firstparty.cli.docs import docs
from firstparty.cli.erase import erase
from firstparty.cli.explain import explain
from firstparty.cli.init import init
from firstparty.cli.lineage import lineage
from firstparty.cli.preview import preview
from firstparty.cli.query import query
from firstparty.cli.report import report
from firstparty.cli.run import run
from firstparty.cli.status import status
from firstparty.cli.suggest import suggest
from firstparty.cli.targets import with_target
from firstparty.cli.upgrade import upgrade
from firstparty.cli.upload import upload
from firstparty.cli.watch import watch
from firstparty.errors import CallError, ConfigError, OutdatedError, WarehouseError
from firstparty.output import print_error
from firstparty.release import RELEASE


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ConfigError as error:
            print_error("Nothing was imported. " * (not _only_reads(ctx)) + "Mend the configuration:", str(error))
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
    return any(command.name == ctx.invoked_subcommand for command in READING)


STARTING = [init, suggest, upgrade, carry_over]
IMPORTING = [run, watch, upload, check]
CHANGING = [approve, retract, reload, erase]
READING = [preview, status, report, query, explain, lineage, docs]


@click.group(cls=Commands, commands=[*STARTING, *map(with_target, [*IMPORTING, *CHANGING, *READING])])
@click.version_option(RELEASE, prog_name="firstparty")
def main() -> None:
    """Turn dropped customer files into profiles.

    Exit status: 0 done, 1 needs attention, 2 wrong call or configuration.
    """
