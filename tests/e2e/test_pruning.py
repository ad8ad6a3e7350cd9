"""One project is pruned, and then asked for what needs its lines."""

import json
import os
import shutil
from types import SimpleNamespace

import pytest

from firstparty.errors import CallError
from projects import Project, rule, users

pytestmark = pytest.mark.slow

HEADER = "id,email,city,points\n"
STAYS, DENIED, GRANTED = "S1,second@x.example", "D1,denied@x.example,Dax,1\n", "G1,granted@x.example,Gap,1\n"
FILES = {
    "crm/2020-01-01/a.csv": f"{HEADER}S1,first@x.example,Arles,1\nL1,leaver@x.example,Quimper,1\n{DENIED}{GRANTED}",
    "crm/2020-01-02/a.csv": f"{HEADER}{STAYS},Brest,2\nR1,,Rouen,plenty\nL1,leaver@x.example,Quimper,1\n",
    "crm/2020-01-03/a.csv": f"{HEADER}{STAYS},Vannes,3\n",
    "crm/2020-01-04/a.csv": f"{HEADER}{STAYS},Caen,4\n",
    "crm/2020-01-05/a.csv": f"{HEADER}{STAYS},Mistaken,5\n",
    "news/1.csv": "email,topic\nfirst@x.example,boats\n",
    # Were G1 forgotten, this yes would be the owner's of the email.
    "consent/1.csv": "id,email,mail\nD1,,no\nG1,second@x.example,yes\n",
    **{
        f"orders/2020-01-0{day}/a.csv": f"id,order_id,ordered_at,total,status\nS1,7,2020-01-01,5,{status}\n"
        for day, status in enumerate(["placed", "wrapped", "sent"], 1)
    },
}
GONE = ["leaver@x.example", "Quimper", "plenty", "Vannes", "Mistaken", "wrapped"]
IDS = {"customer_id": "id", "email": "email"}
COMPARED = ["profiles", "profile_identifiers", "consents", "address_consents", "orders", "attributes", "import_files"]


def files_holding(project, texts):
    paths = [path for path in project.folder.rglob("*") if path.is_file()]
    written = [path for path in paths if path.relative_to(project.folder).parts[0].startswith(("ware", "logs", "tar"))]
    return {text: found for text in texts if (found := [one for one in written if text.encode() in one.read_bytes()])}


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    project, kept = Project(tmp_path_factory.mktemp("pruned")), {"dated_folders": True, "keep_days": 0}
    project.declare(
        crm=users("crm", mode="snapshot", ids=IDS, max_rejected_share=1, **kept),
        orders=users("orders", kind="orders", **kept),
        news=users("news", ids={"email": "email"}),
        consent=users("consent", kind="consent", ids=IDS),
    )
    project.seed("field_rules", rule("crm", "points", cast_to="integer"))
    for name, content in FILES.items():
        project.put(name, content)
    project.land()
    project.land("crm", command="retract", name="2020-01-05")
    project.firstparty("run")
    assert [*files_holding(project, GONE)] == GONE
    before = project.results()
    receipt = json.loads(project.firstparty("prune", "--json").stdout)
    return SimpleNamespace(project=project, before=before, receipt=receipt)


@pytest.fixture
def project(story, tmp_path):
    return Project(shutil.copytree(story.project.folder, tmp_path / "project"), is_there=True)


def test_the_results_stay(story):
    results = story.project.results()
    assert {name: results[name] for name in COMPARED} == {name: story.before[name] for name in COMPARED}
    assert story.project.attributes("first@x.example") == {"city": "Caen", "points": "4", "topic": "boats"}


def test_the_lines_are_counted_and_gone_from_every_table_and_file(story):
    assert story.receipt["feeds"] == [
        {"feed": "crm", "file_count": 4, "line_count": 5, "rejected_count": 1},
        {"feed": "orders", "file_count": 1, "line_count": 1, "rejected_count": 0},
    ]
    assert (story.project.tables_holding(*GONE), files_holding(story.project, GONE)) == ({}, {})


def test_someone_who_left_stays_known_if_a_consent_line_depends_on_it(story):
    known = story.project.rows("select id_value from intermediate.int_ids where id_type = 'customer_id'")
    assert known == [("D1",), ("G1",), ("S1",)]


@pytest.mark.parametrize(
    ("command", "name"),
    [("retract", "2020-01-04"), ("retract", "2020-01-01"), ("approve", "2020-01-05"), ("reload", "2020-01-03/a.csv")],
)
def test_a_decision_that_needs_pruned_lines_is_refused(project, command, name):
    with pytest.raises(CallError, match="firstparty prune"):
        project.land("crm", command=command, name=name)


def test_a_pruned_file_does_not_land_again_even_if_it_changes(project):
    project.put("crm/2020-01-02/a.csv", FILES["crm/2020-01-02/a.csv"], modified="2024-01-01")
    project.put("crm/2020-01-03/a.csv", FILES["crm/2020-01-02/a.csv"])
    project.land()
    assert project.tables_holding(*GONE) == {}
    assert project.rows("select source_file, reason from raw.files where status <> 'landed'") == [
        ("2020-01-03/a.csv", "pruned")
    ]


def test_a_later_file_can_be_retracted_and_reloaded(project):
    project.put("crm/2020-01-06/a.csv", f"{HEADER}{STAYS},Lille,6\n")
    project.land()
    assert project.land("crm", command="reload") == ["crm: 2020-01-06/a.csv landed, 1 line"]
    project.land("crm", command="retract", name="2020-01-06")
    assert project.rows("select count(*) from raw.decisions where action = 'retract'") == [(2,)]


def test_it_is_refused_on_spark_and_without_keep_days(project):
    assert "on the target spark" in project.firstparty("prune", "--target", "spark", status=2).stderr
    lake = os.environ | {"FIRSTPARTY_LAKE": str(project.folder / "lake")}
    assert "has been pruned" in project.firstparty("carry-over", status=2, env=lake).stderr
    project.declare(**{name: users(name) for name in ["crm", "orders", "news", "consent"]})
    assert "`keep_days`" in project.firstparty("prune", status=2).stderr
