"""Daily exports that hardly differ give the results of a twin warehouse in which no line is shared or left out."""

import os
import shutil
from random import Random
from types import SimpleNamespace

import duckdb
import pytest

from projects import Project, rule, users

pytestmark = pytest.mark.slow

SEED = int(os.environ.get("HISTORIES_SEED", "1"))
DAILY = {"dated_folders": True, "max_rejected_share": 1, "ids": {"customer_id": "id", "email": "email"}}
DELETING = {"deleted_when": {"gone": "yes"}}
FEEDS = {
    "whole": {"mode": "snapshot"},
    "merging": {"mode": "snapshot", "shared_ids": "merge"} | DELETING,
    "granted": {"mode": "snapshot", "requires_consent": "mail"},
    "looked_up": {"mode": "snapshot", "create_profiles": False},
    "replaced": {"mode": "replace"} | DELETING,
    "dated": {"mode": "replace", "updated_at": "changed_at"},
    "versioned": {"mode": "replace", "updated_at": "changed_at"} | DELETING,
    "summed": {"mode": "changes"},
    "changed": {"mode": "changes"} | DELETING,
    "visits": {"mode": "changes", "kind": "events", "anonymous": "keep"},
    "teams": {"mode": "snapshot", "kind": "groups", "ids": {}},
}
UNSHARE = """
    insert into raw.own_lines from raw.lines semi join raw.shared_lines using (part_id, line_number);
    delete from raw.shared_lines;
    delete from raw.texts
"""
EXPLAINED = "select record_id, profile_key, outcome, why from explanations.explained_lines"
DAYS = 14


def exports(random, feed):
    """The rows of each day. People come, go and come back, and a few change an id, a value or their place."""

    def person(number):
        email = f"{random.choice('eeeE')}{random.randrange(150)}@{random.choice([feed, 'all'])}.example"
        return {
            "id": random.choice([f"{number}", f"{number}", f"{number}", f"{number}.0", ""]),
            "email": random.choice([email, email, ""]),
            "points": random.choice(["1", "2", "3", "4", "5", "many"]),
            "gone": random.choice(["yes", *[""] * 9]),
            "changed_at": random.choice(["2026-01-01", "2026-01-02", "2026-01-03", ""]),
            "file": random.choice("ab"),
        }

    first = random.randrange(150)
    rows, gone = [person(first + random.randrange(60)) for _ in range(40)], []
    for _ in range(DAYS):
        yield [*map(dict, rows)]
        for row in random.sample(rows, 4):
            column = random.choice([*row])
            row[column] = person(first + random.randrange(60))[column]
        gone.append(rows.pop(random.randrange(len(rows))))
        rows.insert(random.randrange(40), random.choice([gone[0].copy(), person(first + random.randrange(70))]))


def deliver(project, feed, day, rows):
    header = f"{'group_id' if feed == 'teams' else 'id'},email,{feed}_points,gone,changed_at,event_at\n"
    for name in "ab":
        cells = [[value for column, value in row.items() if column != "file"] for row in rows if row["file"] == name]
        lines = [",".join([*values, "2026-01-01\n"]) for values in cells]
        project.put(f"{feed}/2026-03-{day + 1:02}/{name}.csv", header + "".join(lines))


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    project, random = Project(tmp_path_factory.mktemp("shared")), Random(SEED)
    feeds = {name: users(name, **DAILY | settings) for name, settings in FEEDS.items()}
    project.declare(**feeds, consent=users("consent", kind="consent"))
    sums = {"summed": {"strategy": "sum"}, "changed": {"strategy": "sum"}}
    project.seed("field_rules", *(rule(one, f"{one}_points", cast_to="integer", **sums.get(one, {})) for one in FEEDS))
    project.put("consent/1.csv", "id,mail\n" + "".join(f"{number},yes\n" for number in range(0, 220, 2)))
    days = {feed: [*exports(random, feed)] for feed in FEEDS}
    parted = [row for row in days["whole"][6] if row["id"].isdigit() and row["email"]][:3]
    fix = {"action": "unlink", "id_type": "customer_id", "other_id_type": "email"}
    project.seed("identity_fixes", *(fix | {"id_value": row["id"], "other_id_value": row["email"]} for row in parted))

    for step, day in enumerate([3, 0, 1, 2, 4, 5, 7, 8, 9, 6, 10, 11, 12, 13]):
        for feed in FEEDS:
            deliver(project, feed, day, days[feed][day])
        project.land()
        if step == 8:
            project.firstparty("run")
    for feed in FEEDS:
        project.land(feed, command="retract", name=f"2026-03-{random.randrange(2, DAYS):02}")
    project.build()

    twin = Project(shutil.copytree(project.folder, tmp_path_factory.mktemp("twin") / "project"), is_there=True)
    with duckdb.connect(twin.folder / "warehouse.duckdb") as connection:
        connection.execute(UNSHARE)
    twin.command("dbt", "run", "--full-refresh", "--exclude", "landing")
    return SimpleNamespace(project=project, twin=twin)


def test_the_results_are_the_same(story):
    results, wanted = story.project.results(), story.twin.results()
    assert all(wanted[table] for table in ["events", "former_profile_ids", "identity_conflicts", "group_attributes"])
    for table in wanted:
        assert results[table] == wanted[table], table


def test_each_line_is_explained_alike(story):
    wanted = story.twin.rows(EXPLAINED)
    outcomes = {row[2] for row in wanted}
    assert {"unmatched", "without_consent", "stale", "deleted", "outdated", "in_force"} < outcomes
    assert story.project.rows(EXPLAINED) == wanted


def test_middle_deliveries_are_left_out_unless_a_deletion_can_make_a_repeat_news(story):
    query = "select feed, count(*) from intermediate.int_imported_records group by feed"
    read, landed = dict(story.project.rows(query)), dict(story.twin.rows(query))
    assert [feed for feed in FEEDS if read[feed] >= landed[feed]] == ["changed"]


def test_a_text_is_stored_and_read_once(story):
    [(text_count, line_count)] = story.project.rows("select (select count(*) from raw.texts), count(*) from raw.lines")
    assert text_count < line_count / 4
    assert story.project.rows("select count(text_id) from intermediate.int_stored_records") == [(text_count,)]
