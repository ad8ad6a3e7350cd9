"""The option --target, which every command that uses the warehouse has."""

import os
from collections.abc import Sized

import click

from firstparty.output import console

VARIABLE = "FIRSTPARTY_TARGET"
ON_SPARK = ("run", "query", "status", "approve", "retract")


def with_target(command: click.Command) -> click.Command:
    description = "The engine." if command.name in ON_SPARK else "The engine. This command does not work on spark yet."
    option = click.option(
        "--target",
        type=click.Choice(["local", "spark"], case_sensitive=False),
        default="local",
        envvar=VARIABLE,
        show_envvar=True,
        is_eager=True,
        expose_value=False,
        callback=_choose,
        help=description,
    )
    return option(command)


def is_on_spark() -> bool:
    context = click.get_current_context(silent=True)
    return bool(context and context.meta.get(VARIABLE) == "spark")


def refuse_on_spark(what: str) -> None:
    if is_on_spark():
        raise click.UsageError(f"{what} does not work on the target spark yet. These do: {', '.join(ON_SPARK)}.")


def print_target_hint(needs_attention: Sized) -> None:
    """The commands that a message offers do not name a target."""
    if needs_attention and is_on_spark() and os.environ.get(VARIABLE, "").lower() != "spark":
        console().print(f"Add --target spark to these commands, or set {VARIABLE}=spark.")


def _choose(context: click.Context, _: click.Parameter, target: str) -> None:
    context.meta[VARIABLE] = target
    if context.command.name not in ON_SPARK:
        refuse_on_spark(f"`firstparty {context.command.name}`")
