"""Which files pair up, and what lands of them. The joins are tested in e2e/test_kinds.py."""

import gzip

import pytest

from packing import pack_zip
from projects import link, users

LINES = link("lines_*.csv", id="id") | {"links": {"product": link("products.csv", sku="sku")}}


@pytest.fixture
def shop(project):
    project.declare(shop=users("shop", files="orders_*.csv", links={"lines": LINES}))
    project.put("shop/orders_1.csv", "id\nA\n")
    project.put("shop/lines_1.csv", "id,sku\nA,tea\n")
    project.put("shop/products.csv", "sku,name\ntea,Sencha\n")
    return project


def files(project):
    return project.rows("select source_file, status, reason from raw.files")


def linked_lines(project):
    query = """
        select files.source_file, link, line
        from raw.files as files join raw.links using (file_id) join raw.lines using (part_id)
    """
    return project.rows(query)


@pytest.mark.parametrize(
    ("main", "linked", "names"),
    [
        ("*.csv", "*_lines.csv", ["a.csv", "a_lines.csv"]),
        ("*", "lookup[1].csv", ["a.csv", "lookup[1].csv"]),
        ("o?_*_[ab]*.csv", "l_*.*.csv", ["o1_x.y_b7.csv", "l_x.y.7.csv"]),
        ("orders_*.csv", "*.csv", ["orders_1.csv", "1.csv"]),
        ("staff_*.csv", "staff_*.csv", ["staff_1.csv", "staff_1.csv"]),
    ],
)
def test_what_the_star_matched_names_the_linked_file_which_is_no_main_file(project, main, linked, names):
    project.declare(shop=users("shop", files=main, links={"other": link(linked, id="id")}))
    for name in names:
        project.put(f"shop/{name}", "id\nA\n")
    project.land()
    query = "select files.source_file, links.source_file from raw.files as files left join raw.links as links"
    assert project.rows(f"{query} using (file_id)") == [tuple(names)]
    assert project.rows("select count(*) from raw.lines") == [(len(set(names)),)]


def test_a_main_file_waits_for_every_link_and_fails_whole_with_one(shop):
    (shop.folder / "drop/shop/products.csv").unlink()
    shop.land()
    assert files(shop) == [("orders_1.csv", "waiting", "missing_link")]

    shop.put("shop/products.csv", b"sku\ncaf\xe9\n")
    assert "Linked file products.csv: It is not utf-8" in shop.land()[0]
    assert files(shop) == [("orders_1.csv", "failed", "wrong_encoding")]
    assert shop.rows("select part_id from raw.lines union all select part_id from raw.links") == []

    shop.put("shop/products.csv", "sku\ntea\n")
    shop.land()
    assert files(shop) == [("orders_1.csv", "landed", None)]


def test_a_shared_file_is_stored_once_and_serves_as_it_was_when_the_main_file_landed(shop):
    for number, name in [(2, "Sencha"), (3, "Sencha"), (4, "Bancha")]:
        shop.put("shop/products.csv", f"sku,name\ntea,{name}\n")
        shop.put(f"shop/orders_{number}.csv", "id\nA\n")
        shop.put(f"shop/lines_{number}.csv", "id,sku\n")
        shop.land()
    products = [line for _, name, line in linked_lines(shop) if name == "lines.product"]
    assert products == ["tea,Sencha"] * 3 + ["tea,Bancha"]
    assert shop.rows("select count(*) from raw.lines where line like 'tea,%'") == [(2,)]
    assert {status for _, status, _ in files(shop)} == {"landed"}


def test_a_changed_paired_file_is_a_changed_version_and_reload_puts_it_in_place(shop):
    shop.declare(shop=users("shop", files="orders_*.csv", links={"lines": LINES}, changed_files="skip"))
    shop.land()
    shop.put("shop/lines_1.csv", "id,sku\nA,cup\n")
    shop.land()
    assert files(shop) == [("orders_1.csv", "landed", None), ("orders_1.csv", "skipped", "file_changed")]
    shop.land("shop", command="reload", name="orders_1.csv")
    query = "select place_id, line from raw.files join raw.links using (file_id) join raw.lines using (part_id)"
    assert shop.rows(f"{query} where link = 'lines'") == [(1, "A,cup"), (None, "A,tea")]


def test_a_link_that_is_declared_later_or_whose_file_goes_makes_no_new_delivery(shop):
    feed = users("shop", files="orders_*.csv", changed_files="import")
    shop.declare(shop=feed)
    shop.land()
    shop.declare(shop=feed | {"links": {"lines": LINES}})
    shop.land()
    assert linked_lines(shop) == []
    for _ in range(2):
        shop.land("shop", command="reload")
    assert len(linked_lines(shop)) == 2
    assert shop.rows("select count(*) from raw.lines") == [(3,)]

    (shop.folder / "drop/shop/lines_1.csv").unlink()
    shop.land()
    shop.land("shop", command="reload")
    assert files(shop) == [("orders_1.csv", "landed", None)]
    assert len(linked_lines(shop)) == 2
    assert shop.rows("select count(error) from raw.decisions") == [(1,)]


def test_a_link_is_read_with_its_own_settings_beside_a_dated_or_single_file(project):
    other = link("other.gz", id="key") | {"columns": ["key", "value"], "encoding": "cp1252"}
    project.declare(
        dated=users("shop", dated_folders=True, columns=["id"], links={"other": other}),
        single=users("shop", sources=["drop/shop/2026-03-01/a.csv"], links={"other": other}),
    )
    project.put("shop/2026-03-01/a.csv", "id\n")
    project.put("shop/2026-03-01/other.gz", gzip.compress(b"A;caf\xe9\n"))
    project.land()
    assert linked_lines(project) == [("2026-03-01/a.csv", "other", "A;café"), ("a.csv", "other", "A;café")]


def test_check_finds_linked_files_beside_a_local_file(shop, tmp_path_factory):
    folder = (shop.folder / "drop/shop").rename(tmp_path_factory.mktemp("unsent") / "shop")
    (folder / "orders_2.csv").write_text("id\nB\n")
    shop.land("shop", command="check", paths=[str(folder / "orders_1.csv"), str(folder / "orders_2.csv")])
    assert files(shop) == [("orders_1.csv", "landed", None), ("orders_2.csv", "waiting", "missing_link")]
    assert len(linked_lines(shop)) == 2


def test_a_link_to_the_main_file_with_settings_of_its_own_reads_it_again(project):
    links = {"same": link("*.csv", id="id") | {"encoding": "utf-8"}, "rest": link("*.csv", id="id") | {"skip_lines": 2}}
    project.declare(
        shop=users("shop", sources=[{"uri": "drop/shop/", "compression": "gzip"}], files="*.csv", links=links)
    )
    project.put("shop/a.csv", gzip.compress(b"id\nA\nid\nB\n"))
    project.land()
    query = "select link, parts.file_id, line_count from raw.links join raw.parts as parts using (part_id)"
    assert project.rows(query) == [("rest", None, 1), ("same", 1, 3)]


def test_a_link_reads_another_member_of_the_main_archive_and_all_of_any_other(project):
    links = {"lines": link("a*.zip", id="id") | {"members": "lines.csv"}, "product": link("products.zip", id="id")}
    project.declare(shop=users("shop", files="a*.zip", members="orders.csv", links=links))
    project.put("shop/a.zip", pack_zip(**{"orders.csv": "id\nA\n", "lines.csv": "id,sku\nA,tea\n"}))
    project.put("shop/products.zip", pack_zip(**{"all.csv": "id,name\nA,Sencha\n"}))
    assert project.land() == ["shop: a.zip landed, 1 line"]
    project.land("shop", command="reload")
    assert linked_lines(project) == [("a.zip", "lines", "A,tea"), ("a.zip", "product", "A,Sencha")]
    assert project.rows("select count(*) from raw.lines") == [(3,)]
