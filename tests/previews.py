"""Runs `firstparty preview` in a project."""

import json


def run_preview(project, *arguments, status=0):
    return project.call("preview", *arguments, status=status)


def previewed(project, *arguments):
    return json.loads(run_preview(project, *arguments, "--json").stdout)
