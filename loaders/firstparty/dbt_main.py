"""dbt, as the `firstparty` commands start it: deaf to the variables that would change what it builds."""

import gc
import os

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
    gc.set_threshold(200_000)
    from dbt.cli.main import cli

    for option in [*cli.params, *cli.commands["build"].params, *cli.commands["compile"].params]:
        if option.envvar and option.name not in HEEDED:
            for name in [option.envvar] if isinstance(option.envvar, str) else option.envvar:
                os.environ.pop(name, None)
    cli()


if __name__ == "__main__":
    main()
