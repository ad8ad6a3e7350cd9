"""One project with the sample shop, the linked shop, random histories and the pitfalls, in two deliveries."""

import csv
from collections import defaultdict

import pitfalls
import yaml

import linked_shop
from firstparty.config.project import load_project
from firstparty.lake.landing import lake_run
from firstparty.lake.locking import locked
from firstparty.request import Request
from histories import make_runs
from history_kinds import order_lines
from projects import Project, users

RETRACTED = ("loyalty", "points_week_10.csv")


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

    def deliver_again(self):
        self._put_all(linked_shop.LATER_FILES | {"late/2026-03-04/a.csv": "id,day,first\nlate,4,yes\n"})
        self._put_history(self.histories[1])

    def land_on_both(self, lake):
        self.land(status="completed")
        with locked(lake, print), lake_run(lake, self.folder) as run:
            run.land(load_project(self.folder), Request(), print)
            run.status = "completed"

    def _put_all(self, files):
        for name, content in files.items():
            self.put(name, content)

    def _put_history(self, run):
        for file in run.files:
            self.put(f"{file.feed}/{file.name}", file.content, file.modified)
            if "links" in run.feeds[file.feed]:
                self.put(f"{file.feed}/{file.name.partition('.')[0]}.lines", order_lines(file.content), file.modified)
