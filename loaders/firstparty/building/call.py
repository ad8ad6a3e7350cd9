"""What the running dbt command asks for."""

import json
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click
from dbt.flags import get_flags

from firstparty.errors import CallError

RETRIED = ("error", "fail", "skipped", "runtime error", "partial success")


def is_writing() -> bool:
    return get_flags().WHICH in ("build", "run", "seed")


def is_full_refresh() -> bool:
    return bool(getattr(get_flags(), "FULL_REFRESH", False))


def refuse_thinned_inputs() -> None:
    for flag in ("empty", "sample"):
        if getattr(get_flags(), flag.upper(), None):
            raise CallError(
                f"--{flag} (or DBT_{flag.upper()}) would leave lines out of the real tables. "
                "To try the models and store nothing: dbt build --target dry_run"
            )


def selected_nodes(context: Mapping[str, Any]) -> list[str]:
    """dbt names none for `dbt retry`, which takes those that failed or were skipped in the last results."""
    if context["selected_resources"]:
        return list(context["selected_resources"])
    flags, options = get_flags(), click.get_current_context().params
    folder = Path(flags.PROJECT_DIR, options.get("state") or flags.TARGET_PATH or "target")
    results = json.loads((folder / "run_results.json").read_bytes())["results"]
    return [result["unique_id"] for result in results if result["status"] in RETRIED]


def whole_command() -> str:
    flags = get_flags()
    words = ["--target", flags.TARGET] if flags.TARGET else []
    words += ["--vars", json.dumps(flags.VARS, default=str)] if flags.VARS else []
    return shlex.join(["dbt", "build", *words, *["--full-refresh"] * is_full_refresh()])
