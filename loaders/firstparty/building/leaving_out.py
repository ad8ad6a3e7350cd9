"""Tells dbt, in its format for results, which nodes a run leaves out."""

import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from firstparty.file_modes import replace_file

FILE_NAME = "run_results.json"
METADATA = {"dbt_schema_version": "https://schemas.getdbt.com/dbt/run-results/v6.json"}


def options_to_leave_out(keys: Collection[str], folder: Path) -> list[str]:
    """dbt takes a second to find a hundred nodes by name, so they come as the results of an earlier command."""
    artifact = {"metadata": METADATA, "results": _results(keys, "success"), "elapsed_time": 0}
    replace_file(folder / FILE_NAME, json.dumps(artifact).encode())
    # Without the last option, the tests of a view would be left out with it.
    return ["--state", str(folder), "--exclude", "result:success", "--indirect-selection", "empty"]


def leave_to_retry(keys: Collection[str], folder: Path) -> None:
    """`dbt retry` takes what a failure skipped, and must not miss the nodes in between."""
    with suppress(OSError, ValueError):
        artifact = json.loads((folder / FILE_NAME).read_bytes())
        artifact["results"] += _results(keys, "skipped")
        replace_file(folder / FILE_NAME, json.dumps(artifact).encode())


def _results(keys: Collection[str], status: str) -> list[dict[str, Any]]:
    blank = dict.fromkeys(["message", "failures", "compiled", "compiled_code", "relation_name"])
    blank |= {"timing": [], "thread_id": "", "execution_time": 0, "adapter_response": {}}
    return [blank | {"unique_id": key, "status": status} for key in keys]
