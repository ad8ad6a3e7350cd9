"""What an upgrade does to the files. e2e/test_released.py builds the projects of real releases."""

import json
import tarfile

import pytest
import yaml

from firstparty.cli.upgrade import upgrade_files
from firstparty.errors import CallError, ConfigError, OutdatedError
from firstparty.release import RECORD, RELEASE, refuse_outdated
from firstparty.upgrading import applying, shipped
from firstparty.upgrading.merging import merge_seed, merge_text
from projects import CHECKOUT, Killed, Project

CASTS, OLD_CASTS = "models/rules/casts.sql", "models/intermediate/fields/int_cast_values.sql"


def unpacked(folder):
    with tarfile.open(CHECKOUT / "tests/released/release_0.1.0.tar.xz") as archive:
        archive.extractall(folder, [one for one in archive if one.name != "warehouse.duckdb"], filter="data")
    return Project(folder, is_there=True)


@pytest.fixture
def old(tmp_path):
    return unpacked(tmp_path / "old")


def files(project):
    paths = [path for path in project.folder.rglob("*") if path.is_file() and "drop" not in path.parts]
    return {path.relative_to(project.folder).as_posix(): path.read_bytes() for path in paths}


def text(project, name):
    return (project.folder / name).read_text()


def test_an_unedited_project_becomes_a_new_one_but_for_its_feeds_and_rules(old, project):
    before = files(old)
    [changes] = upgrade_files(old.folder)
    own = {name: before[name] for name in ("feeds.yml", "seeds/field_rules.csv")}
    not_compared = {".gitignore": b"", "exports.yml": b""}  # A project needs no exports.yml.
    assert files(old) | not_compared == files(project) | own | not_compared
    assert {*text(old, ".gitignore").split()} == {*text(project, ".gitignore").split()} > {"drop/", "secrets.sh"}
    assert (changes.merged, changes.left_to_do, upgrade_files(old.folder)) == ([], [], [])
    assert not (old.folder / "models/intermediate").exists()


def test_an_edit_follows_its_lines_to_the_new_rule_and_other_edits_are_left_to_do(old):
    old.edit(OLD_CASTS, "('true', 'yes')", "('true', 'yes', 'ja')")
    old.edit("models/marts/consents.sql", "as profile_id", "as profile_id  ")
    old.edit("models/intermediate/deliveries/int_delivery_faults.sql", "when counts_repeats", "when false")
    old.edit("macros/text.sql", "60", "80")
    edited_macro = text(old, "macros/text.sql")
    [changes] = upgrade_files(old.folder)
    assert text(old, CASTS) == text(Project(CHECKOUT, is_there=True), CASTS).replace("'yes')", "'yes', 'ja')")
    assert sorted(changes.merged) == ["models/marts/consents.sql", CASTS]
    assert [line.split()[0] for line in changes.left_to_do] == [
        "macros/core/text.sql.edited",
        "models/rules/delivery_holds.sql.edited",
    ]
    assert text(old, "macros/core/text.sql.edited") == edited_macro


def test_line_ends_that_git_has_changed_are_no_edit(old):
    for path in old.folder.glob("m*/**/*.sql"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert upgrade_files(old.folder)[0].left_to_do == []


def test_settings_stay_with_their_comments_and_the_new_target_follows_the_path(old):
    old.edit("dbt_project.yml", "processors: {}", "processors: {crm: crm_cleaned}\n  # Ours.\n  limit: 3")
    old.edit("profiles.yml", "'/warehouse.duckdb'", "'/acme.duckdb'")
    [changes] = upgrade_files(old.folder)
    settings = yaml.safe_load(text(old, "dbt_project.yml"))
    assert "voided" in settings["vars"].pop("uncounted_order_statuses")
    assert (settings["vars"], changes.left_to_do) == ({"processors": {"crm": "crm_cleaned"}, "limit": 3}, [])
    assert "# Ours." in text(old, "dbt_project.yml")
    [plugin] = yaml.safe_load(text(old, "profiles.yml"))["firstparty"]["outputs"]["dev"]["plugins"]
    assert "acme.duckdb" in plugin["config"]["dev_copy_of"]


def test_settings_that_were_written_anew_stay_and_own_models_keep_their_folders_schema(old):
    old.processors(crm="select 1")
    old.edit("dbt_project.yml", "on-run-end:", "on-run-start: select 1\non-run-end:")
    (old.folder / "models/staging/stg_mine.sql").write_text("select 1")
    assert upgrade_files(old.folder)[0].left_to_do == []
    settings = yaml.safe_load(text(old, "dbt_project.yml"))
    assert settings["vars"]["processors"] == {"crm": "crm_processed"}
    assert settings["on-run-start"] == ["{{ start_run() }}", "select 1"]
    assert settings["models"]["firstparty"]["staging"]["+schema"] == "staging"
    assert "intermediate" not in settings["models"]["firstparty"]
    assert [path.name for path in (old.folder / "models/staging").iterdir()] == ["stg_mine.sql"]


def test_an_own_target_dev_stays_and_is_named(old):
    old.edit("profiles.yml", "    dry_run:", "    dev: {type: duckdb, path: mine.duckdb}\n    dry_run:")
    [line] = upgrade_files(old.folder)[0].left_to_do
    assert "firstparty.outputs.dev" in line
    assert yaml.safe_load(text(old, "profiles.yml"))["firstparty"]["outputs"]["dev"]["path"] == "mine.duckdb"


def test_an_own_model_that_reads_one_that_is_gone_is_named(old):
    (old.folder / "models/marts/mine.sql").write_text("from {{ ref('int_id_links') }}, {{ ref('int_ids') }}")
    [line] = upgrade_files(old.folder)[0].left_to_do
    assert line.startswith("models/marts/mine.sql reads int_id_links, which is now id_links.")


def test_an_edited_threshold_for_holds_is_merged(old):
    old.edit("models/intermediate/deliveries/int_delivery_faults.sql", ">= 10", ">= 20")
    assert upgrade_files(old.folder)[0].merged == ["models/rules/delivery_holds.sql"]
    assert f"\n{' ' * 16}and (lines_rejected >= 20" in text(old, "models/rules/delivery_holds.sql")


def test_an_edit_goes_to_whichever_rule_has_its_lines_now(old):
    old.edit("models/intermediate/deliveries/int_file_versions.sql", "    feed_position,", "    feed_position desc,")
    assert upgrade_files(old.folder)[0].merged == ["models/rules/file_order.sql"]
    assert "feed_position desc," in text(old, "models/rules/file_order.sql")


def test_a_seed_with_old_line_ends_stays_as_it_is(old):
    (old.folder / "seeds/attribute_settings.csv").write_bytes(b"attribute\rtest\r")
    upgrade_files(old.folder)
    assert files(old)["seeds/attribute_settings.csv"] == b"attribute\rtest\r"


@pytest.mark.parametrize("name", ["models/marts/retention.sql", "models/core/customers.sql"])
def test_an_own_model_with_the_name_or_folder_of_a_new_one_stops_it_before_any_change(old, name):
    (old.folder / name).parent.mkdir(exist_ok=True)
    (old.folder / name).write_text("select 1")
    before = files(old)
    with pytest.raises(CallError, match=name):
        upgrade_files(old.folder)
    assert files(old) == before


@pytest.mark.parametrize("survived_writes", [0, 1, 2, 90, 200, -1])
def test_killed_at_any_write_it_is_still_due_and_ends_the_same(tmp_path, monkeypatch, survived_writes):
    whole, killed = unpacked(tmp_path / "whole"), unpacked(tmp_path / "killed")
    for one in (whole, killed):
        one.edit(OLD_CASTS, "('true', 'yes')", "('true', 'yes', 'ja')")
        one.edit("macros/text.sql", "60", "80")
    write, written = applying._write, []
    monkeypatch.setattr(applying, "_write", lambda *given: [written.append(given), write(*given)])
    [expected] = upgrade_files(whole.folder)

    def write_or_die(*given):
        if not next(lives, None):
            raise Killed
        write(*given)

    lives = iter(written[:survived_writes])
    monkeypatch.setattr(applying, "_write", write_or_die)
    with pytest.raises(Killed):
        upgrade_files(killed.folder)
    monkeypatch.undo()
    with pytest.raises(OutdatedError):
        refuse_outdated(killed.folder)
    assert upgrade_files(killed.folder) == [expected]
    assert files(killed) == files(whole)


def test_a_project_merges_against_the_originals_in_its_record(project):
    """As if an earlier release had shipped another word, and no blocked id `n/a`."""
    earlier = shipped.shipped_files()
    earlier[CASTS] = earlier[CASTS].replace(b"('false', 'no')", b"('false', 'nay')")
    earlier["seeds/blocked_ids.csv"] = b"id_value,note\nnull,\nundefined,\n"
    earlier["models/marts/gone.sql"] = b"select 1"
    for name, content in earlier.items():
        (project.folder / name).write_bytes(content)
    (project.folder / RECORD).write_bytes(shipped.as_json(shipped.new_record(earlier) | {"release": "0.1.9"}))
    project.edit(CASTS, "('true', 'yes')", "('true', 'yes', 'ja')")
    project.edit("seeds/blocked_ids.csv", "undefined,", "test,Ours")
    (project.folder / "models/marts/user_match_report.sql").unlink()

    assert upgrade_files(project.folder)[0].merged == [CASTS]
    assert "'ja'" in text(project, CASTS) and "'nay'" not in text(project, CASTS)
    blocked = [line.split(",")[0] for line in text(project, "seeds/blocked_ids.csv").splitlines()]
    assert blocked[:5] == ["id_value", "null", "test", "none", "n/a"]
    assert {"models/marts/gone.sql", "models/marts/user_match_report.sql"} & {*files(project)} == set()
    assert json.loads(text(project, RECORD))["release"] == RELEASE


def test_a_seed_gains_a_new_column_which_is_filled_for_the_shipped_rows():
    original, new = "id_type,rank\nemail,30\n", "id_type,rank,cleaned_as\nemail,30,email\n"
    assert merge_seed(original, "Rank,ID_TYPE\n5,email\n7,card\n", new) == (
        "rank,id_type,cleaned_as\n5,email,email\n7,card,\n"
    )


@pytest.mark.parametrize(
    ("edited", "new", "merged"),
    [
        ("a B c", "c a b", "c a B"),
        ("a b x c", "0 a b c d", "0 a b x c d"),
        ("a c", "a b c d", "a c d"),
        ("a B c", "a 2 c", None),
        ("a B c", "x b y b", None),
    ],
)
def test_an_edit_is_merged_only_where_its_place_is_certain(edited, new, merged):
    def lines(words):
        return words and words.replace(" ", "\n") + "\n"

    assert merge_text(lines("a b c"), lines(edited), lines(new)) == lines(merged)


def test_a_newer_project_is_refused(project):
    (project.folder / RECORD).write_text('{"release": "99.0.0"}')
    with pytest.raises(ConfigError, match="newer than this firstparty"):
        upgrade_files(project.folder)


def test_the_changelog_starts_with_this_release():
    assert (CHECKOUT / "CHANGELOG.md").read_text().split("\n## ")[1].startswith(f"{RELEASE}\n")
