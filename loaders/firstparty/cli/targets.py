"""The option --target, which every command that uses the warehouse has."""

import os
from collections.abc import Sized

import click

from firstparty.output import console

VARIABLE = "FIRSTPARTY_TARGET"
ON_SPARK = ("run", "check", "approve", "retract", "erase", "export", "status", "report", "rejects", "query", "explain")
ON_DEV = ("query", "explain", "lineage", "report", "rejects")


def with_target(command: click.Command) -> click.Command:
    others = ["dev, which `dbt build --target dev` keeps"] * (command.name in ON_DEV)
    others += ["spark"] * (command.name in ON_SPARK)
    option = click.option(
        "--target",
        type=click.Choice(["local", "dev", "spark"], case_sensitive=False),
        default="local",
        envvar=VARIABLE,
        show_envvar=True,
        is_eager=True,
        expose_value=False,
        callback=_choose,
        help=f"Besides local: {', or '.join(others)}." if others else "This command works only on local.",
    )
    return option(command)


def target() -> str:
    context = click.get_current_context(silent=True)
    return str(context.meta.get(VARIABLE, "local")) if context else "local"


def is_on_spark() -> bool:
    return target() == "spark"


def print_target_hint(needs_attention: Sized) -> None:
    """The commands that a message offers do not name a target."""
    if needs_attention and is_on_spark() and os.environ.get(VARIABLE, "").lower() != "spark":
        console().print(f"Add --target spark to these commands, or set {VARIABLE}=spark.")


def _choose(context: click.Context, _: click.Parameter, chosen: str) -> None:
    context.meta[VARIABLE] = chosen
    if chosen == "spark" and context.command.name not in ON_SPARK:
        raise click.UsageError(
            f"`firstparty {context.command.name}` does not work on the target spark. These do: {', '.join(ON_SPARK)}."
        )
    if chosen == "dev" and context.command.name not in ON_DEV:
        raise click.UsageError(
            f"`dbt build --target dev` builds the target dev, and these read it: {', '.join(ON_DEV)}."
        )
