"""Runs `firstparty preview` in a project."""

import json
from contextlib import chdir

from click.testing import CliRunner

from firstparty.cli import main


def run_preview(project, *arguments, status=0):
    with chdir(project.folder):
        done = CliRunner().invoke(main, ["preview", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def previewed(project, *arguments):
    return json.loads(run_preview(project, *arguments, "--json").stdout)
