"""What a dry run says of the tables other than `profiles`."""

import duckdb

from firstparty.summary.comparing import KEYS, compare, keep_earlier_results


def compared_events(before, after):
    connection = duckdb.connect()
    for table, key in (KEYS | {"events": [*KEYS["events"], "page"]}).items():
        connection.execute(f"create table {table} ({', '.join(f'{name} varchar' for name in key)})")
    connection.execute("create table profile_identifiers (profile_id varchar, id_type varchar, id_value varchar)")
    connection.executemany("insert into events values (?, 'visit', null, ?, ?)", before)
    keep_earlier_results(connection)
    connection.execute("delete from events")
    connection.executemany("insert into events values (?, 'visit', null, ?, ?)", after)
    [events] = compare(connection)
    return events


def test_the_examples_do_not_depend_on_when_the_run_starts():
    """An event without a time of its own gets the run's."""

    def pages(start):
        after = [(profile, start, f"/{profile}/{page}") for profile in "abcdefgh" for page in range(9)]
        return [one["after"]["page"] for one in compared_events([("a", "then", "/")], after)["examples"][1:]]

    [shown] = {tuple(pages(f"10:0{minute}")) for minute in range(4)}
    assert [page[:3] for page in shown] == ["/a/", "/b/", "/c/"]


def test_rows_that_differ_only_in_their_keys_are_told_apart():
    before = [("a", "1", "/old"), ("a", "2", "/new"), ("a", "3", "/old"), ("a", "5", "/old")]
    after = [("a", "1", "/new"), ("a", "2", "/old"), ("a", "4", "/old"), ("a", "4", "/old"), ("a", "5", "/old")]
    events = compared_events(before, after)
    assert (events["added"], events["changed"], events["removed"]) == (2, 2, 1)
    old, new = {"page": "/old"}, {"page": "/new"}
    assert [tuple(one.values()) for one in events["examples"]] == [
        ("changed", "visit, 1", old, new),
        ("changed", "visit, 2", new, old),
        ("removed", "visit, 3", old, None),
        ("added", "visit, 4", None, old),
    ]
