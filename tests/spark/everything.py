"""One project with the sample shop, the linked shop, random histories and the pitfalls, in two deliveries."""

import csv
from collections import defaultdict

import duckdb
import pitfalls
import yaml

import linked_shop
from firstparty.config.project import load_project
from firstparty.lake.landing import lake_run
from firstparty.lake.window import window_on
from firstparty.request import Request
from histories import make_runs
from history_kinds import order_lines
from projects import Project, users

RETRACTED = ("loyalty", "points_week_10.csv")
TARGETS = ["local", "spark"]
# One before the warehouse is carried over, one by a command that is killed, and one by the command after it.
ERASED = [("customer_id", "1009"), ("customer_id", "daily-gone"), ("customer_id", "1001")]
TRACES = ["callum", "okafor", "a-7f31", "daily-gone", "gone@example.net", "later@example.net"]
NOTES = 'id,note\nN1,"Ask ""Amara"", Amara.Okafor@example.com"\nN2,ok\namara.okafor@example.com,"cut off\n'
FILES = {
    "notes/1.csv": NOTES,
    "remarks/1.jsonl": '{"id": "N3", "about": ["gone@example.net", 5]}\n',
    "named/1.csv": "id,first_name\nN4,Refused Name\n",
    "web/orders_0.csv": "order_id,id,ordered_at\n7,daily-gone,2026-02-01\n8,1001,2026-02-01\n",
    "web/lines_0.csv": "order,product,quantity,unit_price\n7,cup,1,3\n8,cup,2,3\n",
}
MODELS = {
    # Only a model that reads the history has Spark work it out.
    "past_values": "select attribute, value, line_number from {{ ref('profile_attribute_history') }}",
    "order_details": "select feed, order_id, properties as details from {{ ref('orders') }}",  # JSON, on both
    # dbt builds it before the erasure.
    "last_line": """{{ config(materialized='view') }}
        select count(*) as line_count, max(line) filter (where line ilike '%callum%') as line
        from {{ source('raw', 'lines') }}""",
    "last_line_too": "select line_count, line from {{ ref('last_line') }} -- after {{ ref('profiles') }}",
}


class Everything(Project):
    def __init__(self, folder, seed=1):
        super().__init__(folder, sample=True)
        self.histories, _ = make_runs(seed, 3, 2)
        history, feeds = self.histories[-1], yaml.safe_load((folder / "feeds.yml").read_text())["feeds"]
        feeds |= {f"{name}_2" if name in feeds else name: feed for name, feed in linked_shop.FEEDS.items()}
        seeds = defaultdict(list, field_rules=[*linked_shop.RULES], event_specs=[*linked_shop.EVENT_SPECS])
        for name, settings in history.feeds.items():
            feeds[name] = settings | {"sources": [f"drop/{name}/"]}
            (folder / "drop" / name).mkdir(parents=True)
        for name, settings, files, rules in pitfalls.feeds(seed):
            feeds[name] = settings | {"max_rejected_share": 1}
            seeds["field_rules"] += rules
            self._put_all({f"{name}/{file}": content for file, content in files.items()})
        feeds |= {"notes": users("notes", max_rejected_share=1), "remarks": users("remarks", format="jsonl")}
        feeds["named"] = users("named", pii="reject", max_rejected_share=1)
        feeds["daily"] = users("daily", mode="snapshot", ids={"customer_id": "id", "email": "email"})
        self.exports(people={"from": "profiles", "to": "out/", "mode": "changes", "max_shrink_share": 1})
        for name, sql in MODELS.items():
            (folder / f"models/{name}.sql").write_text(sql)
        self.declare(**feeds, late=users("late", dated_folders=True), gone=users("gone", expected_every_hours=0.5))

        for name, rows in [*history.seeds.items(), *pitfalls.SEEDS.items()]:
            seeds[name] += rows
        for name, rows in seeds.items():
            with (folder / f"seeds/{name}.csv").open(encoding="utf-8") as file:
                sample_rows = [*csv.DictReader(file)]
            self.seed(name, *sample_rows, *rows)
        (folder / "seeds/zones.csv").write_text(linked_shop.ZONES.replace("north", "n'orth"))
        with (folder / "seeds/value_mappings.csv").open("a", encoding="utf-8") as file:
            file.write('o\'dd,%s, "a b"\n')
        for name, text in pitfalls.OWN_FILES.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)
        newsletter = (folder / "models/processors/newsletter_cleaned.sql").read_text()
        self.processors(**linked_shop.PROCESSORS, **history.processors, newsletter=newsletter)
        self.stop_the_clock()

        self._put_all(linked_shop.FILES | {"late/2026-03-05/a.csv": "id,day\nlate,5\n"})
        self.put("gone/a.csv", "id\ngone\n", "2026-03-01")
        self._put_history(self.histories[0])
        self._put_all(FILES)
        self._put_snapshots(1, 2, 3)

    def deliver_again(self):
        self._put_all(linked_shop.LATER_FILES | {"late/2026-03-04/a.csv": "id,day,first\nlate,4,yes\n"})
        self._put_history(self.histories[1])
        self._put_snapshots(4, 5)
        self.put("daily/6.csv", "id,email,day\ndaily-gone,later@example.net,0\ndaily-1,,0\ndaily-2,,6\n", "2026-03-06")
        (self.folder / "models/past_values.sql").unlink()
        with duckdb.connect(self.folder / "warehouse.duckdb") as connection:
            connection.execute("drop table past_values")

    def land_on_both(self, lake, feeds=(), **request):
        """As a run would that ends before it builds."""
        self.land(*feeds, status="failed", **request)
        with window_on(lake, self.folder, print) as window, lake_run(window) as run:
            window.show_results()
            run.land(load_project(self.folder), Request(feeds=[*feeds], **request), print)

    def _put_snapshots(self, *days):
        for day in days:
            lines = f"daily-gone,gone@example.net,0\ndaily-1,,0\ndaily-2,,{day}\n" + "daily-3,,0\n" * (day % 2)
            self.put(f"daily/{day}.csv", f"id,email,day\n{lines}", f"2026-03-0{day}")

    def _put_all(self, files):
        for name, content in files.items():
            self.put(name, content)

    def _put_history(self, run):
        for file in run.files:
            self.put(f"{file.feed}/{file.name}", file.content, file.modified)
            if "links" in run.feeds[file.feed]:
                self.put(f"{file.feed}/{file.name.partition('.')[0]}.lines", order_lines(file.content), file.modified)
