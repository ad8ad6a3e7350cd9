"""What must hold after any history. HISTORIES_SEED chooses other ones.

One project lives through the histories, with a build after each run. Its twin never gets the files that are retracted
for good, and is built once.
"""

import hashlib
import os
import shutil
from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest

from histories import make_runs
from projects import Project

SEED = int(os.environ.get("HISTORIES_SEED", "1"))
HISTORY_COUNT, RUN_COUNT = 3, 5
# Without these tests, a build fails only if a model or the test of its grain does.
ATTENTION_TESTS = ["no_file_failed", "no_delivery_is_held", "every_source_was_listed"]
# These number or time the runs and files, of which the twin has fewer.
BOOKKEEPING = {"file_id", "run_id", "record_id", "delivered_at", "approved_at", "retracted_at"}
VERSIONS = "select content_hash, file_id from raw.files where feed = ? and source_file = ?"


def build(project, *arguments):
    project.build(*ATTENTION_TESTS, "--vars", "{as_of: 2026-04-15}", *arguments)


def put(project, file):
    project.put(f"{file.feed}/{file.name}", file.content, file.modified)


def decide(project, command, feed, name, content_hash):
    versions = project.rows(VERSIONS, feed, name)
    project.land(feed, command=command, name=name, file_id=dict(versions)[content_hash] if versions[1:] else None)


def play(project, run, with_mistakes):
    project.declare(**run.feeds)
    for name, rows in run.seeds.items():
        project.seed(name, *rows)
    for feed in run.feeds:
        (project.folder / "drop" / feed).mkdir(parents=True, exist_ok=True)
    for feed, file in run.reloads:
        if file:
            put(project, file)
        project.land(feed, command="reload", name=file and file.name)
    for file in run.files:
        if with_mistakes or not file.is_mistake:
            put(project, file)
    project.land()
    for command, file in run.decisions:
        if with_mistakes or not file.is_mistake:
            decide(project, command, *key(file))


def key(file):
    return file.feed, file.name, hashlib.sha256(file.content).hexdigest()


def outcomes(project):
    query = """
        select outcome.feed, outcome.source_file, content_hash, outcome.status, outcome.reason
        from import_files as outcome join raw.files using (file_id)
    """
    return {row[:3]: row[3:] for row in project.rows(query)}


def tables(project, without=()):
    """{table: its rows, each as (column, type, value)s}"""
    query = "select column_name, data_type, ordinal_position from information_schema.columns where table_schema = 'main' and table_name = ?"
    found = {}
    for table, rows in project.results().items():
        columns = sorted(project.rows(query, table), key=lambda column: column[2])
        found[table] = [
            {f"{name} {type_}": row[position - 1] for name, type_, position in columns if name not in without}
            for row in rows
        ]
    return found


def differences(one, other):
    """The rows that are in only one of them, or there more often."""
    one, other = (Counter(f"{table}: {row}" for table, rows in side.items() for row in rows) for side in (one, other))
    return sorted([f"{row} only first" for row in one - other] + [f"{row} only second" for row in other - one])


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    runs, counts = make_runs(SEED, HISTORY_COUNT, RUN_COUNT)
    project, twin = Project(tmp_path_factory.mktemp("histories")), Project(tmp_path_factory.mktemp("twin"))
    mistakes = {key(file) for run in runs for file in run.files if file.is_mistake}
    random, builds = Random(SEED), []
    for run in runs:
        held = [file for file, (status, _) in builds[-1].items() if status == "held"] if builds else []
        for file in held:
            if file not in mistakes and random.random() < 0.2:
                counts["approval"] += 1
                decide(project, "approve", *file)
                # Only a build tells what is held, but a retracted file can be approved without one.
                decide(twin, "retract", *file)
                decide(twin, "approve", *file)
        play(project, run, with_mistakes=True)
        play(twin, run, with_mistakes=False)
        build(project)
        builds.append(outcomes(project))
    build(twin)
    played = SimpleNamespace(runs=runs, counts=counts, mistakes=mistakes, builds=builds, stepwise=tables(project))
    played.retracted, played.never_came = tables(project, BOOKKEEPING), tables(twin, BOOKKEEPING)

    shutil.rmtree(project.folder / "drop")
    build(project, "--full-refresh")
    played.refreshed = tables(project)
    return played


def test_building_step_by_step_equals_a_full_refresh_without_the_sources(played):
    attention = [row for row in played.refreshed["needs_attention"] if row["cause VARCHAR"] != "unlisted_source"]
    assert differences(played.stepwise, played.refreshed | {"needs_attention": attention}) == []


def test_a_retracted_file_is_as_if_it_never_came(played):
    others = [row for row in played.retracted["import_files"] if row["status VARCHAR"] != "retracted"]
    assert differences(played.retracted | {"import_files": others}, played.never_came) == []


def test_cover(played):
    print(played.counts, Counter(o for b in played.builds for o in b.values()), {t: len(r) for t, r in played.stepwise.items()})
