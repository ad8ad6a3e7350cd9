"""Lines that a feed's deliveries repeat are stored once, and each keeps its file and number."""

import subprocess
import sys

import duckdb
import pytest

from firstparty.warehouse import raw_format
from projects import users

LINES = """
    select source_file, line_number, line, cells
    from raw.lines join raw.parts using (part_id) join raw.files using (file_id)
"""
TEXTS = "select line from raw.texts"
KILLED = """
import duckdb, os, sys
from firstparty.warehouse import raw_format
raw_format.migrate(duckdb.connect(sys.argv[1]).begin())
os.kill(os.getpid(), 9)
"""


@pytest.fixture
def daily(project):
    project.declare(crm=users("crm", mode="snapshot"), log=users("log"))
    project.put("crm/1.csv", 'id,city\nA,"Ely, Cambs"\nB,Rye\nB,Rye\n')
    project.put("crm/2.csv", 'id,city\nC,Deal\n\nA,"Ely, Cambs"\n')
    project.land()
    return project


def test_a_repeated_line_keeps_its_place_and_its_cells(daily):
    daily.put("crm/3.csv", "id,city\nB,Rye\n")
    daily.put("log/1.csv", "id,city\nB,Rye\n")
    daily.land()
    assert daily.rows(TEXTS) == [('A,"Ely, Cambs"',), ("B,Rye",), ("C,Deal",)]
    assert daily.rows(f"{LINES} where feed = 'crm'") == [
        ("1.csv", 2, 'A,"Ely, Cambs"', ["A", "Ely, Cambs"]),
        ("1.csv", 3, "B,Rye", None),
        ("1.csv", 4, "B,Rye", None),
        ("2.csv", 2, "C,Deal", None),
        ("2.csv", 4, 'A,"Ely, Cambs"', ["A", "Ely, Cambs"]),
        ("3.csv", 2, "B,Rye", None),
    ]
    assert daily.rows("select line from raw.own_lines") == [("B,Rye",)]


def test_the_same_text_under_another_header_is_another_text(daily):
    daily.put("crm/3.csv", "id,name\nB,Rye\n")
    daily.land()
    assert daily.rows(TEXTS).count(("B,Rye",)) == 2


def test_a_file_that_fails_part_way_leaves_no_line_to_the_next(daily):
    daily.put("crm/3.csv", ("id,city\n" + "".join(f"{n},Lost\n" for n in range(200_000))).encode() + b"\xff\n")
    daily.put("crm/4.csv", "id,city\nD,Hove\n")
    daily.land()
    assert daily.rows("select source_file from raw.files where status = 'failed'") == [("3.csv",)]
    assert daily.rows(f"{LINES} where source_file > '2.csv'") == [("4.csv", 2, "D,Hove", None)]
    assert len(daily.rows(TEXTS)) == 4


def test_reading_a_file_again_takes_only_its_own_texts_and_never_reuses_their_numbers(daily):
    [(last,)] = daily.rows("select max(text_id) from raw.texts")
    daily.declare(crm=users("crm", mode="snapshot", skip_last_lines=2), log=users("log"))
    daily.land("crm", command="reload", name="2.csv")
    daily.put("crm/3.csv", "id,city\nC,Deal\nx,y\nx,y\n")
    daily.land()
    assert daily.rows("select line, text_id > ? from raw.texts", last) == [
        ('A,"Ely, Cambs"', False),
        ("B,Rye", False),
        ("C,Deal", True),
    ]


def test_the_migration_shares_what_has_landed_and_loses_nothing_when_it_is_killed(project):
    path = project.folder / "warehouse.duckdb"
    with duckdb.connect(path) as connection:
        raw_format.migrate(connection, 4)
        connection.execute("""
            insert into raw.feeds
            values ('crm', 1, now(), '{"mode": "snapshot"}'), ('log', 2, now(), '{"mode": "incremental"}');
            insert into raw.files by name
            select n as file_id, n as first_version_id, if(n < 4, 'crm', 'log') as feed, '' as source,
                1 as source_position, n as source_file, '' as uri, '' as stamp, now() as modified_at,
                now() as listed_at, 1 as run_id, 'landed' as status
            from range(1, 5) as days (n);
            insert into raw.parts (
                part_id, file_id, format, delimiter, header, header_line, line_count, footer_line_number
            )
            select file_id, file_id, 'csv', ',', ['id'], 'id', 50000, if(file_id = 3, 50000, null) from raw.files;
            insert into raw.lines
            select part_id, n, if(n = 1, '', (n + part_id)::varchar), if(n > 1 and n + part_id = 9, ['9'], null)
            from raw.parts, range(1, 50001) as lines (n)
        """)
    digest = "select count(*), sum(hash(lines)) from raw.lines as lines"
    before = project.rows(digest)
    assert subprocess.run([sys.executable, "-c", KILLED, path]).returncode == -9
    assert (project.rows("from raw.format"), project.rows(digest)) == ([(4,)], before)

    project.declare(crm=users("crm", mode="snapshot", files="*.csv"))
    project.put("crm/new.csv", "id\n9\nnew\n")
    with duckdb.connect(path) as connection:
        raw_format.migrate(connection)
    assert project.rows(digest) == before
    assert project.rows("select count(*) from raw.texts") == [(50000,)]
    assert project.rows("select count(*) from raw.own_lines") == [(50000 + 3 + 1,)]  # the log, the erased, the footer
    project.land()
    assert project.rows("select count(*) from raw.texts") == [(50001,)]
