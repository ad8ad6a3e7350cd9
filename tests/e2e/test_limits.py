"""One build over lines and files that are far past the limits, and some that are just within them."""

import json
import os
import random
import sys

import pytest
from isal import igzip

from packing import pack_gzip, pack_zip
from projects import BIN, Project, caret, link, rule, users

pytestmark = pytest.mark.slow

FORMATS = ["csv", "caret", "jsonl"]
TOO_LONG, TOO_WIDE, TOO_DEEP = "longer than 1 MiB", "over 2,000 fields", "nested deeper than 32"
# Each feed, named kind_format, has so many bad lines, whose message has these words.
OVERSIZED = {
    **{f"long_{form}": (1, TOO_LONG) for form in FORMATS},
    **{f"wide_{form}": (1, TOO_WIDE) for form in FORMATS},
    **{f"many_{form}": (1000, TOO_WIDE) for form in FORMATS},
    "quoted_csv": (1, TOO_WIDE),
    "unclosed_csv": (1, TOO_LONG),
    "deep_jsonl": (2, TOO_DEEP),
}


def line(form, id_value, fields):
    if form == "csv":
        return ",".join([id_value, *fields.values()]) + "\n"
    if form == "caret":
        return f"{id_value}^{';'.join(f'{name}:{value}' for name, value in fields.items())}\n"
    return json.dumps({"id": id_value} | fields, separators=(",", ":"), ensure_ascii=False) + "\n"


def numbered(count, value="1"):
    """With names so short that 100,000 of them can stay under 1 MiB."""
    return {chr(0x4E00 + number) if number < 20_000 else chr(0x20000 + number): value for number in range(count)}


def write_oversized(file, kind, form):
    if kind == "long":
        start, end = line(form, "X", {"k": "@"}).split("@")
        megabyte = "x" * 990_000 + random.Random(1).randbytes(5000).hex()  # or it would pack as a bomb does
        file.writelines([start, *[megabyte] * 500, end])
    elif kind == "many":
        one = line(form, "@", numbered(4000))
        file.writelines(one.replace("@", f"X{number}") for number in range(1000))
    elif kind == "deep":
        for opening, closing in [("[", "]"), ('{"":', "}")]:
            file.write(f'{{"id":"X","k":{opening * 150_000}1{closing * 150_000}}}\n')
    elif kind == "unclosed":
        file.write(f'X,"{"x" * 3_000_000}\n')
    else:
        file.write(line(form, "X", numbered(100_000, '"1"' if kind == "quoted" else "")))


def peak_bytes_of_build(project):
    command = [BIN / "dbt", "build", "--exclude", "test_type:unit", "no_file_failed"]
    # A process inherits the peak of the one that starts it, so a small one stands between this and the build.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    done = project.command("python", "-c", measure, *command)
    return int(done.stdout.split()[-1]) * (1 if sys.platform == "darwin" else 1024)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("limits"))
    feeds = {"wide_header": users("wide_header"), "expanding": users("expanding", max_file_gb=0.1)}
    for feed in OVERSIZED:
        kind, form = feed.split("_")
        feeds[feed] = (caret(feed) if form == "caret" else users(feed, format=form)) | {"max_rejected_share": 1}
        with igzip.open(project.put(f"{feed}/a.gz", b""), "wt", encoding="utf-8") as file:
            file.write(("id,k\n" if form == "csv" else "") + line(form, f"{feed}_before", {"k": "1"}))
            write_oversized(file, kind, form)
            file.write(line(form, f"{feed}_after", {"k": "2"}))
    project.declare(**feeds, full_jsonl=users("full_jsonl", format="jsonl"), names=caret("names"))
    project.seed("attribute_settings", {"attribute": "n49999", "is_list": "false"})

    project.put("wide_header/a.csv", f"id,{','.join(numbered(100_000))}\n" + line("csv", "X", numbered(100_000)))
    project.put("expanding/a.csv.gz", pack_gzip(b"id,k\nX,1\n") + pack_gzip(b"x" * 1_000_000) * 5000)
    for feed in ["wide_header", "expanding"]:
        project.put(f"{feed}/b.csv", f"id,k\n{feed},1\n")
    project.put("full_jsonl/a.jsonl", line("jsonl", "full", {"rows": [{"n": number} for number in range(50_000)]}))
    lines = [line("caret", f"N{at}", {f"n{number}": "1" for number in range(at, 50_000, 50)}) for at in range(50)]
    project.put("names/a.txt", "".join(lines))
    project.peak_bytes = peak_bytes_of_build(project)
    return project


@pytest.mark.parametrize("feed", OVERSIZED)
def test_an_oversized_line_is_rejected_and_its_neighbours_are_imported(project, feed):
    count, words = OVERSIZED[feed]
    first = 3 if feed.endswith("csv") else 2
    query = "select line_number, reason, contains(message, ?), length(line) from rejected_lines where feed = ?"
    assert set(project.rows(query, words, feed)) == {(first + at, "line_too_long", True, 1000) for at in range(count)}
    assert (project.attributes(f"{feed}_before"), project.attributes(f"{feed}_after")) == ({"k": "1"}, {"k": "2"})


@pytest.mark.parametrize(
    ("feed", "reason", "words"),
    [("wide_header", "bad_header", "over 2,000 columns"), ("expanding", "too_large", "`max_file_gb`")],
)
def test_an_oversized_file_fails_and_the_next_is_imported(project, feed, reason, words):
    query = "select reason, contains(message, ?) from import_files where feed = ? and status = 'failed'"
    assert project.rows(query, words, feed) == [(reason, True)]
    assert project.attributes(feed) == {"k": "1"}


def test_what_is_refused_makes_no_profile_but_is_still_known_by_its_id(project):
    assert project.rows("select id_value from profile_identifiers where id_value like 'X%'") == []
    query = "select distinct left(ids[1].id_value, 1) from intermediate.int_records where not is_accepted"
    assert project.rows(query) == [("X",)]


def test_many_values_of_one_field_are_not_many_fields(project):
    assert project.rows("select count(*) from profile_attributes where attribute = 'rows.n'") == [(50_000,)]


def test_50000_attribute_names_fill_profiles_with_a_warning_and_are_all_in_profile_attributes(project):
    columns = {name for name, *_ in project.rows("describe profiles")} - {"profile_id", "customer_id"}
    assert (len(columns), {"k", "rows.n", "n0", "n49999"} <= columns) == (2000, True)
    assert project.rows("select count(distinct attribute) from profile_attributes where attribute ^@ 'n'") == [
        (50_000,)
    ]
    [(feed, message)] = project.rows("select feed, message from import_warnings where warning = 'too_many_attributes'")
    assert (feed, "48,002 attributes" in message) == ("names", True)


def test_the_build_stays_under_a_gigabyte(project):
    assert 1e8 < project.peak_bytes < 1e9


def test_one_bad_file_stops_no_other_in_a_gigabyte_and_its_next_version_mends_it(tmp_path):
    def table(name, count, key="x"):
        return "id,key\n" + "".join(f"{name}{number},{key}\n" for number in range(count))

    project, lines = Project(tmp_path), link("lines_*", key="key")
    nested = {"lines": lines | {"links": {"parts": link("parts", key="key")}}}
    project.declare(
        wide=users("wide", files="main_*", links={"lines": lines}),
        deep=users("deep", files="main_*", links=nested),
        dated=users("dated", files="main_*", links={"lines": lines}, dated_folders=True, mode="snapshot"),
        long=users("long"),
        packed=users("packed", members="people/*", links={"orders": {"members": "orders.csv", "keys": {"id": "id"}}}),
    )
    project.seed("field_rules", rule("packed", "_archive_member", "came_in"))
    files = {
        "wide/main_1": table("W", 3000) + "Leaver,own\n",
        "wide/lines_1": table("L", 3000) + "Secret,own\n",
        "wide/main_2": table("V", 1),
        "wide/lines_2": table("L", 1),
        # No link alone gives over a million rows.
        "deep/main_1": table("D", 30),
        "deep/lines_1": table("L", 30),
        "deep/parts": table("P", 3000),
        # Its linked files would, but it uses none of their rows.
        "deep/main_2": table("E", 1, "y"),
        "deep/lines_2": table("L", 3000),
        "dated/2026-03-01/main_1": table("S", 1100),
        "dated/2026-03-01/lines_1": table("L", 1100),
        "dated/2026-03-01/main_2": table("T", 1),
        "dated/2026-03-01/lines_2": table("L", 1),
        "long/a.zip": pack_zip(a=table("X", 2000, "x" * 100_000)),
        "packed/a.zip": pack_zip(**{"people/eu.csv": "id\nA\n", "orders.csv": "id,sku\nA,tea\nB,cup\n"}),
    }
    for name, content in files.items():
        project.put(name, content)

    def outcomes():
        project.firstparty("run", status=1, env=os.environ | {"FIRSTPARTY_MEMORY_LIMIT": "1GB"})
        query = "select concat_ws(' ', feed, source_file, status, reason) from import_files"
        return {outcome for (outcome,) in project.rows(query)}

    first = outcomes()
    assert first == {
        "wide main_1 failed too_many_links",
        "wide main_2 imported",
        "deep main_1 failed too_many_links",
        "deep main_2 imported",
        "dated 2026-03-01/main_1 failed too_many_links",
        "dated 2026-03-01/main_2 held incomplete",
        "long a.zip failed too_large",
        "packed a.zip imported",
    }
    assert project.rows("select id_value from profile_identifiers") == [("A",), ("E0",), ("V0",)]
    assert project.attributes("A") == {"came_in": "people/eu.csv", "orders.id": "A", "orders.sku": "tea"}
    assert project.rows("select feed, line_count from import_warnings where warning = 'link_unused'") == [
        ("deep", 3000),
        ("packed", 1),
    ]
    assert project.rows("from rejected_lines") == []

    project.firstparty("erase", "customer_id", "Leaver", status=(0, 1))
    assert project.tables_holding("Leaver", "Secret") == {}

    project.put("wide/main_1", table("W", 1))
    second = outcomes()
    assert first - second == {"wide main_1 failed too_many_links"}
    assert second - first == {"wide main_1 skipped replaced", "wide main_1 imported"}
