"""Which files land, over several runs."""

from datetime import datetime, timedelta

import pytest

from firstparty.clock import utc_now
from firstparty.formats import reading
from firstparty.landing.intake import Intake
from firstparty.name_order import name_order
from packing import pack_gzip, pack_zip
from projects import link, users

ONE, TWO = "id\n1\n", "id\n2\n"


def ago(**time):
    return utc_now() - timedelta(**time)


def ledger(project):
    return project.rows("select source_file, coalesce(reason, status) from raw.files")


def test_only_matching_finished_files_in_the_folder_itself_are_taken(project):
    project.declare(a=users("a", files="*.csv*"))
    hidden = [".c.csv", "_d.csv", "~$a.csv", "e.csv.done", "f.csv.part", "g.csv.tmp"]
    for name in ["a.csv", "b.CSV", *hidden, "sub/h.csv", "[i].csv"]:
        project.put(f"a/{name}", ONE)
    project.land()
    assert ledger(project) == [("[i].csv", "landed"), ("a.csv", "landed")]


def test_a_file_lands_once_even_if_it_is_touched_or_its_source_moves(project):
    project.declare(a=users("a"))
    project.put("a/1.csv", ONE, modified="2026-01-01")
    project.land()
    project.put("a/1.csv", ONE, modified="2026-02-02")
    assert project.land() == []
    project.declare(a=users("moved"))
    project.put("moved/1.csv", ONE)
    assert project.land() == []
    assert project.rows("select uri, modified_at from raw.files") == [("drop/moved/1.csv", datetime(2026, 1, 1))]
    assert project.landed_lines() == ["1"]


def test_the_parts_of_a_snapshot_wait_while_a_run_that_was_killed_between_them_is_not_finished(project, monkeypatch):
    project.declare(a=users("a", mode="snapshot", dated_folders=True))
    project.put("a/2026-03-01/1.csv", ONE)
    project.put("a/2026-03-01/2.csv", TWO)
    take = Intake.take

    def take_or_die(intake, file, obstacle):
        if file.name.endswith("2.csv"):
            intake.ledger.writer.commit()
            raise KeyboardInterrupt
        return take(intake, file, obstacle)

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(Intake, "take", take_or_die)
        project.land()
    assert ledger(project) == [("2026-03-01/1.csv", "landed"), ("2026-03-01/2.csv", "interrupted")]
    project.land()
    assert ledger(project) == [("2026-03-01/1.csv", "landed"), ("2026-03-01/2.csv", "landed")]


def test_sources_may_share_a_name_but_not_a_file(project):
    project.declare(a=users("a", sources=["drop/a/", "drop/b/", "drop/c/"]))
    for folder, content in {"a": ONE, "b": TWO, "c": ONE}.items():
        project.put(f"{folder}/1.csv", content)
    project.land()
    project.land()
    assert ledger(project) == [("1.csv", "landed"), ("1.csv", "landed"), ("1.csv", "same_file")]
    assert project.landed_lines() == ["1", "2"]


def test_moved_sources_that_share_a_name_are_told_apart_by_content(project):
    for folder, content in {"a": ONE, "b": TWO, "new_a": ONE, "new_b": TWO}.items():
        project.put(f"{folder}/1.csv", content)
    for sources in (["drop/a/", "drop/b/"], ["drop/new_b/", "drop/new_a/"]):
        project.declare(a=users("a", sources=sources))
        project.land()
    assert project.rows("select file_id, uri from raw.files") == [(1, "drop/new_a/1.csv"), (2, "drop/new_b/1.csv")]


def test_a_changed_file_is_skipped_until_the_feed_imports_changes(project):
    project.declare(a=users("a", changed_files="skip"))
    project.put("a/1.csv", ONE, modified="2026-01-01")
    project.land()
    project.put("a/1.csv", TWO, modified="2026-01-01")
    project.land()
    assert ledger(project) == [("1.csv", "file_changed"), ("1.csv", "landed")]
    project.declare(a=users("a", changed_files="import"))
    project.land()
    assert project.landed_lines() == ["1", "2"]


@pytest.mark.parametrize(
    ("setting", "first", "notes"),
    [
        (None, "id\n1", (True, 1)),
        (None, "id\n12", (True, None)),
        (None, "id\n", (True, None)),
        (None, "id\n2", (True, None)),
        ("import", "id\n1", (None, None)),
    ],
)
def test_a_change_without_a_setting_is_noted_with_whether_it_completes_a_line(project, setting, first, notes):
    project.declare(a=users("a", changed_files=setting or ""))
    for content in [first, "id\n12\n3\n"]:
        project.put("a/1.csv", content)
        project.land()
    assert project.rows("select landed_as_change, completes_place_id from raw.files where file_id = 2") == [notes]


@pytest.mark.parametrize("setting", ["", "import", "skip"])
@pytest.mark.parametrize("empty", ["o1", "l1"])
def test_a_file_of_no_bytes_gives_its_place_to_the_next_version(project, setting, empty):
    project.declare(a=users("a", files="o*", links={"l": link("l*", id="id")}, changed_files=setting))
    for name in ["o1", "l1"]:
        project.put(f"a/{name}", "" if name == empty else ONE)
    project.land()
    project.put(f"a/{empty}", ONE)
    project.land()
    query = "select status, coalesce(place_id, file_id), listed_at = min(listed_at) over () from raw.files"
    assert project.rows(query) == [("landed", 1, True)] * 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"])
def test_a_plain_file_waits_while_its_text_ends_in_nul(project, encoding):
    project.declare(a=users("a", encoding=encoding))
    for text in ["\0" * 80, "id\n1\n\0", "id\n1" + "\0" * 80]:
        project.put("a/1.csv", text.encode(encoding))
        project.land()
        assert project.rows("select status, reason from raw.files") == [("waiting", "unfinished")]
    project.put("a/1.csv", ONE.encode(encoding))
    project.land()
    assert project.landed_lines() == ["1"]


def test_a_nul_byte_at_the_end_of_what_is_packed_or_misread_is_no_reason_to_wait(project):
    project.declare(a=users("a"))
    project.put("a/1.gz", pack_gzip(ONE.encode()))
    project.put("a/2.csv", pack_zip(**{"a.csv": ONE}))
    project.put("a/3.csv", ONE.encode("utf-16"))
    project.land()
    assert [outcome for _, outcome in ledger(project)] == ["landed", "wrong_encoding", "wrong_encoding"]


def test_files_are_taken_by_the_value_of_the_numbers_in_their_names(project):
    names = ["a2.csv", "a09_2.csv", "a9_10.csv", "a10.csv", "b1.csv"]
    project.declare(a=users("a"))
    for name in names:
        project.put(f"a/{name}", ONE)
    project.land()
    assert project.rows("select list(source_file order by landing_position) from raw.files") == [(names,)]


def test_a_single_file_is_a_new_delivery_whenever_it_differs_from_the_last(project):
    project.declare(a=users("a", sources=["drop/all.csv"]))
    for content in [ONE, ONE, TWO, ONE]:
        project.put("all.csv", content)
        project.land()
    assert project.landed_lines() == ["1", "1", "2"]


def test_a_failed_file_lands_nothing_and_its_mended_version_takes_its_place(project):
    project.declare(a=users("a"))
    project.put("a/1.zip", pack_zip(**{"good.csv": ONE, "later.csv": "id\nZoë\n".encode("cp1252")}))
    project.put("a/2.csv.gz", pack_gzip(TWO.encode()))
    assert "Member 'later.csv'" in project.land()[0]
    assert (ledger(project), project.landed_lines()) == ([("1.zip", "wrong_encoding"), ("2.csv.gz", "landed")], ["2"])
    project.put("a/1.zip", pack_zip(**{"good.csv": ONE}))
    project.land()
    assert project.rows("select count(*), count(distinct listed_at) from raw.files where status = 'landed'") == [(2, 1)]
    assert not (project.folder / "warehouse.duckdb.landing").exists()


def test_an_interrupted_file_leaves_neither_lines_nor_a_ledger_row(project, monkeypatch):
    def break_off(*arguments):
        yield next(whole_batches(*arguments))
        raise KeyboardInterrupt

    project.declare(a=users("a"))
    project.put("a/1.csv", ONE)
    whole_batches = reading.batches_of_records
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(reading, "batches_of_records", break_off)
        project.land()
    assert (ledger(project), project.landed_lines()) == ([], [])
    project.land()
    assert project.landed_lines() == ["1"]


def test_a_failed_file_that_is_taken_away_stops_failing_except_in_a_snapshot(project):
    project.declare(a=users("a"), whole=users("a", mode="snapshot"))
    bad = project.put("a/1.gz", "not gzip")
    project.land()
    bad.unlink()
    project.land()
    assert project.rows("select feed, status, reason from raw.files") == [
        ("a", "skipped", "gone"),
        ("whole", "failed", "corrupt"),
    ]


def test_dated_folders(project):
    project.declare(a=users("a", dated_folders=True, max_late_days=1))
    tomorrow, later = ago(days=-1).date(), ago(days=-3).date()
    for name in [
        "loose.csv",
        "old/1.csv",
        "2026-02-30/1.csv",
        "2026-03-01/sub/1.csv",
        f"{tomorrow}/1.csv",
        f"{later}/1.csv",
    ]:
        project.put(f"a/{name}", ONE)
    project.put("a/2026-03-01/1.csv", ONE, modified="2026-03-02 23:59")
    project.put("a/2026-03-01/2.csv", ONE, modified="2026-03-03 00:00")
    project.land()
    assert dict(ledger(project)) == {
        "2026-03-01/1.csv": "landed",
        "2026-03-01/2.csv": "late_folder",
        f"{tomorrow}/1.csv": "landed",
        f"{later}/1.csv": "future_folder",
    }


def test_files_wait_for_the_marker_in_their_own_folder(project):
    project.declare(a=users("a", dated_folders=True, ready_marker="READY"))
    for name in ["2026-03-01/1.csv", "2026-03-01/READY", "2026-03-02/1.csv"]:
        project.put(f"a/{name}", ONE)
    project.land()
    assert ledger(project) == [("2026-03-01/1.csv", "landed"), ("2026-03-02/1.csv", "no_marker")]
    project.put("a/2026-03-02/READY", "")
    project.land()
    assert ledger(project) == [("2026-03-01/1.csv", "landed"), ("2026-03-02/1.csv", "landed")]


def test_a_delivery_waits_for_its_newest_file_and_an_old_file_is_skipped(project):
    project.declare(a=users("a", dated_folders=True, min_age_minutes=30, max_age_days=5))
    project.put("a/2026-03-01/1.csv", ONE, modified=ago(days=6))
    project.put("a/2026-03-02/1.csv", ONE, modified=ago(hours=1))
    project.put("a/2026-03-03/1.csv", ONE, modified=ago(hours=1))
    project.put("a/2026-03-03/2.csv", ONE, modified=ago(minutes=1))
    project.land()
    assert [outcome for _, outcome in ledger(project)] == ["too_old", "landed", "too_new", "too_new"]


def test_max_files_takes_the_earliest_and_a_failure_does_not_block_the_rest(project):
    project.declare(a=users("a", max_files=1, file_order="modified"))
    project.put("a/bad.gz", "not gzip", modified="2026-01-01")
    project.put("a/b.csv", ONE, modified="2026-01-02")
    project.put("a/a.csv", TWO, modified="2026-01-03")
    project.land()
    assert ledger(project) == [("a.csv", "file_limit"), ("b.csv", "landed"), ("bad.gz", "corrupt")]
    project.land()
    assert project.landed_lines() == ["1", "2"]


def test_a_source_has_its_own_pattern_and_compression(project):
    project.declare(a=users("a", files="*.csv", sources=[{"uri": "drop/a/", "files": "*.dat", "compression": "gzip"}]))
    project.put("a/1.dat", pack_gzip(ONE.encode()))
    project.put("a/2.csv", TWO)
    project.land()
    assert project.landed_lines() == ["1"]


def test_only_enabled_and_chosen_feeds_land(project):
    project.declare(a=users("a"), b=users("a"), off=users("a", enabled=False))
    project.put("a/1.csv", ONE)
    project.land("b", "off")
    assert project.rows("select feed from raw.files") == [("b",)]
    project.land()
    assert project.rows("select feed from raw.files") == [("a",), ("b",)]


def test_a_source_that_cannot_be_listed_stops_only_a_snapshot_that_needs_it(project):
    both = ["drop/absent/", "drop/a/"]
    project.declare(
        parts=users("a", sources=both, dated_folders=True),
        whole=users("a", sources=both, dated_folders=True, mode="snapshot"),
        no_slash=users("a", sources=["drop/a"]),
    )
    project.put("a/2026-03-01/1.csv", ONE)
    project.land()
    assert project.rows("select feed from raw.files") == [("parts",)]
    assert project.rows("select feed, error from raw.listings where error is not null") == [
        ("no_slash", "No such file. The address of a folder, as feeds.yml spells it, ends in /"),
        ("parts", "No such file or directory"),
        ("whole", "No such file or directory"),
    ]


def test_the_value_of_an_environment_variable_is_stored_nowhere(project, monkeypatch):
    monkeypatch.setenv("PLACE", "hush")
    project.declare(a=users("a", sources=["drop/${PLACE}/"]))
    project.put("hush/1.csv", ONE)
    said = project.land()
    assert project.rows("select uri from raw.files") == [("drop/${PLACE}/1.csv",)]
    assert "hush" not in str([said, *(project.rows(f"from raw.{table}") for table in ["files", "feeds", "listings"])])


def test_small_files_share_a_transaction_that_a_failure_among_them_does_not_spoil(project):
    project.declare(a=users("a"))
    project.put("a/10.zip", pack_zip(**{"1.csv": ONE, "2.csv": ONE, "3.csv": "id\nZoë\n".encode("cp1252")}))
    for number in range(150):
        project.put(f"a/{number:03}.csv", f"id\n{number}\n" if number != 20 else "id,id\n1,1\n")
    assert len(project.land()) == 151
    query = """
        select source_file, line from raw.lines full join raw.parts using (part_id) left join raw.files using (file_id)
    """
    assert project.rows(query) == [(f"{number:03}.csv", str(number)) for number in range(150) if number != 20]
    order = project.rows(
        "select list(source_file order by file_id), max(file_id), max(landing_position) from raw.files"
    )
    assert order == [(sorted((path.name for path in project.folder.glob("drop/a/*")), key=name_order), 151, 149)]


def test_a_single_file_may_go_but_not_its_folder(project):
    project.declare(a=users("", sources=["drop/a/all.csv"]))
    file = project.put("a/all.csv", ONE)
    project.land()
    file.unlink()
    assert project.land() == []
    file.parent.rmdir()
    assert project.land() == ["a: drop/a/all.csv cannot be listed: No such file or directory"]
