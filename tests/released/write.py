"""Writes format_N.tar.xz: a small project with its files and its warehouse, as a release left them.

Run it once when a release changes the format, and never again for that format. A second argument names the file
otherwise, for a release whose project is worth keeping too:

    PYTHONPATH=tests python tests/released/write.py PATH_TO_THAT_RELEASES_FIRSTPARTY [release_0.1.0]

Under a name that starts with `faults`, it holds results that later releases correct.
"""

import subprocess
import sys
import tarfile
import tempfile
from functools import partial
from pathlib import Path

import yaml

from projects import Project, caret, link, users

LEFT_OUT = {"target", "logs", "docs", "README.md", ".user.yml"}


def write(program, folder, name=None):
    run = partial(call, program, folder)
    run("init", ".", "--empty")
    project = Project(folder, is_there=True)
    project.declare(
        crm=users("crm", ids={"customer_id": "id", "email": "email"}),
        points=users("points", strategy="sum"),
        whole=caret("whole", dated_folders=True, mode="snapshot"),
        views=caret("views", kind="pages"),
        sales=users("sales", kind="transactions", format="jsonl", dated_folders=True),
        logins=users("logins", kind="user_matches"),
    )
    project.seed("field_rules", {"feed": "crm", "action": "keep", "source_field": "age", "cast_to": "integer"})
    project.put("crm/1.csv", 'id,email,age,note\n,ana@example.com,30,"two\nlines"\nB,,old,\n')
    project.put("points/1.csv", "id,points\nA,10\n")
    project.put("whole/2026-03-01/a.txt", "".join(f"W{number}^day:1\n" for number in range(200)))
    project.put("whole/2026-03-02/a.txt", "W1^day:wrong\n")
    project.put("views/1.txt", "A^topic:boats\n")
    project.put("sales/2026-03-01/a.jsonl", '{"id": "A", "txn_date": "2026-03-01", "txn_price": 2.5, "txn_qty": 2}')
    project.put("logins/1.csv", "id,device_id,seen_at\nA,phone,2020-01-01\n")
    run("run")

    project.put("crm/2.csv", "id,email,age\nA,ana@example.com,31\n")
    project.put("crm/3.csv", "id,age\nC,unknown\n")
    project.put("points/2.csv", "id,points\nA,10\n")
    project.put("whole/2026-03-02/a.txt", "W1^day:2\n")
    project.put("whole/2026-03-03/a.txt", "W1^day:3\n")
    project.put("whole/2026-03-03/b.txt.gz", "not gzip")
    run("run")

    [(version,)] = project.rows("from raw.format")
    if version >= 2:
        run("approve", "whole", "2026-03-02")
        run("retract", "points", "2.csv")
        project.put("crm/1.csv", "id,email,age\n,ana@example.com,29\nB,,old\n")
        run("reload", "crm", "1.csv")
    if version >= 3:
        feeds = yaml.safe_load((folder / "feeds.yml").read_text())["feeds"]
        lines = link("lines_*", order_id="order_id") | {"links": {"product": link("products", product_id="id")}}
        project.declare(**feeds, web=users("web", kind="orders", files="orders_*", links={"lines": lines}))
        project.put("web/orders_1", "order_id,id,ordered_at\n1,A,2026-03-01\n2,Gone,2026-03-01\n")
        project.put("web/lines_1", "order_id,product_id\n1,tea\n2,tea\n")
        project.put("web/products", "id,name\ntea,Sencha\n")
        run("run")
        run("erase", "customer_id", "Gone")
    pack(folder, name or f"format_{version}")


def write_faults(program, folder, name):
    """One person in four profiles, and another erased under a spelling that is now cleaned."""
    run = partial(call, program, folder)
    run("init", ".", "--empty")
    project = Project(folder, is_there=True)
    project.edit("seeds/id_types.csv", "visitor_id,", "shop_id,11,,,\nvisitor_id,")
    project.declare(
        crm=users("crm", ids={"customer_id": "id", "email": "email", "phone": "phone"}),
        shop=users("shop", ids={"shop_id": "id", "email": "email"}),
        calls=users("calls", ids={"phone": "phone"}),
    )
    project.put("crm/1.csv", "id,email,phone,city\n1001,ana@example.com,+442079460001,Ely\n1001.0,,,Rye\n")
    project.put("shop/1.csv", "id,email\nS1,ana@example.com\n")
    project.put("calls/1.csv", "phone,topic\n+44 20 7946 0001,tea\n+44 20 7946 0999,pots\n")
    run("run")
    run("erase", "phone", "+44 20 7946 0999")
    pack(folder, name)


def call(program, folder, *arguments):
    assert subprocess.run([program, *arguments], cwd=folder).returncode in (0, 1)


def pack(folder, name):
    with tarfile.open(Path(__file__).with_name(f"{name}.tar.xz"), "x:xz") as archive:
        for path in sorted(folder.iterdir()):
            archive.add(path, path.name, filter=lambda member: None if member.name in LEFT_OUT else member)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        writer = write_faults if sys.argv[-1].startswith("faults") else write
        writer(Path(sys.argv[1]).absolute(), Path(folder), *sys.argv[2:])
