"""dbt, as the `firstparty` commands start it: only if need be, and deaf to the variables that change what it builds."""

import atexit
import gc
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Any, NoReturn

from firstparty.building.standing import circumstances
from firstparty.dbt_process.orphans import PARENT, end_with_parent
from firstparty.dbt_process.prelude import landed_ahead

# These say only where and how dbt writes its own files, and whether it reports its use.
HEEDED = {
    "log_file_max_bytes",
    "log_format_file",
    "log_level_file",
    "log_path",
    "partial_parse",
    "send_anonymous_usage_stats",
    "target_path",
    "use_colors_file",
    "write_json",
}


def main() -> None:
    # dbt makes millions of objects that live until it ends. Looking for garbage among them takes a tenth of its time.
    gc.set_threshold(2_000_000)
    atexit.register(gc.freeze)
    if PARENT in os.environ:
        end_with_parent()
    if sys.argv[1] == "build":
        _build(sys.argv[1:])
    else:
        _deaf_cli()()


def _deaf_cli() -> Any:
    from dbt.cli.main import cli

    for option in [*cli.params, *cli.commands["build"].params, *cli.commands["compile"].params]:
        if option.envvar and option.name not in HEEDED:
            for name in [option.envvar] if isinstance(option.envvar, str) else option.envvar:
                os.environ.pop(name, None)
    return cli


def _build(arguments: list[str]) -> None:
    if "FIRSTPARTY_LOCKED_LAKE" in os.environ:
        from firstparty.dbt_process.spark_build import prepare

        prepare()
    if dict(pairwise(arguments))["--target"] != "local":
        _invoke(arguments)
    present = circumstances(Path.cwd())
    with landed_ahead(Path.cwd(), present) as ahead:
        with ThreadPoolExecutor() as pool:  # DuckDB plans while Python imports.
            exclusions = pool.submit(ahead.exclusions if ahead else list[str])
            from firstparty.dbt_plugin import Plugin

            _deaf_cli()
        Plugin.ahead, Plugin.circumstances = ahead, present
        _invoke([*arguments, *exclusions.result()])


def _invoke(arguments: list[str]) -> NoReturn:
    """Prints the events as JSON. `--log-format json` would first spell out the debug ones too, which takes seconds."""
    from dbt.cli.main import dbtRunner
    from dbt_common.events.functions import env_scrubber, msg_to_json

    _deaf_cli()

    def tell(event: Any) -> None:
        if event.info.level != "debug":
            print(env_scrubber(msg_to_json(event)) + "\n", end="", flush=True)  # in one piece, since threads share it

    done = dbtRunner(callbacks=[tell]).invoke([*arguments, "--log-level", "none"])
    if isinstance(done.exception, SystemExit):
        raise done.exception
    if done.exception:
        print(env_scrubber(str(done.exception)), file=sys.stderr)
    sys.exit(2 if done.exception else int(not done.success))


if __name__ == "__main__":
    main()
