"""One story on DuckDB and on Spark, for all tests here: a build on Spark takes minutes."""

import json
import os
import subprocess
import time

import duckdb
import psutil
import pytest
from everything import ERASED, RETRACTED, TARGETS, Everything

from firstparty.lake.lake import Lake
from firstparty.lake.window import window_on
from projects import BIN

# The tables are tiny, so the time goes into planning, starting tasks and compiling code. With only its quick
# compiler, Java would keep too little room for Spark's compiled code.
SPARK_DEFAULTS = """
spark.sql.shuffle.partitions 2
spark.sql.adaptive.enabled false
spark.sql.autoBroadcastJoinThreshold -1
spark.sql.constraintPropagation.enabled false
spark.sql.codegen.wholeStage false
spark.sql.codegen.factoryMode NO_CODEGEN
spark.driver.extraJavaOptions -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m -Xms2g -Xmn1g
"""


def tables(connection):
    """Every table of `main`, with its columns. The engines ran at other times, so a run's start goes by its number."""
    starts = dict(connection.sql("select started_at, 'start of run ' || run_id from raw.runs").fetchall())
    query = "select table_name from information_schema.tables where table_schema = 'main' and table_catalog <> 'temp'"
    names = {name: f"main.{name}" for (name,) in connection.sql(query).fetchall()}
    found = {}
    for name, relation in (names | {name: name for name in ("raw.lines", "raw.erasures", "raw.erased_names")}).items():
        table = connection.sql(f"from {relation}")
        rows = [dict(zip(table.columns, row, strict=True)) for row in table.fetchall()]
        for row in rows:
            times = {key: value for key, value in row.items() if key.endswith(("_at", "valid_from", "valid_to"))}
            row |= {key: starts[value] for key, value in times.items() if value in starts}
            row |= {key: bool(times[key]) for key in ("finished_at", "exported_at") if key in times}
        found[name] = [dict(zip(table.columns, map(str, table.types), strict=True)), *rows]
    found["raw.erased_ids"] = [{"entry": row} for row in connection.sql("from raw.erased_ids").fetchall()]
    return found


class Story:
    def __init__(self, folder):
        self.project = Everything(folder / "shop", int(os.environ.get("AGREEMENT_SEED", "1")))
        self.lake, self.spill = folder / "ana's lake", folder / "spill"
        (folder / "spark-defaults.conf").write_text(SPARK_DEFAULTS)
        places = {"FIRSTPARTY_LAKE": self.lake, "SPARK_CONF_DIR": folder, "SPARK_LOCAL_DIRS": self.spill}
        self.environment = os.environ | {name: str(place) for name, place in places.items()}
        self.results, self.said, self.sent = {}, {}, {}  # by step and target

    def call(self, target, *arguments, status=1, **variables):  # Some deliveries are held, or fail.
        done = self.project.firstparty(*arguments, "--target", target, status=status, env=self.environment | variables)
        assert done.stdout, done.stderr[-4000:]
        return done.stdout

    def on_both(self, step, *arguments, status=1):
        for target in TARGETS:
            self.said[step, target] = json.loads(self.call(target, *arguments, "--json", status=status))

    def export(self, step):
        for target in TARGETS:
            self.call(target, "export", status=0)
            files = [*(self.project.folder / "out").iterdir()]
            self.sent[step, target] = {path.name: sorted(path.read_text().splitlines()) for path in files}
            [*map(os.remove, files)]

    def keep_results(self, step):
        with duckdb.connect(self.project.folder / "warehouse.duckdb", read_only=True) as connection:
            self.results[step, "local"] = tables(connection)
        with window_on(Lake(str(self.lake)), self.project.folder, print) as window:
            window.show_lines()
            window.show_results()
            self.results[step, "spark"] = tables(window.connection)

    def lake_files(self):
        return {path: path.read_bytes() for path in self.lake.rglob("*") if path.is_file()}

    def kill_an_erasure(self):
        """Once Spark has blanked the lines. Returns the processes that outlive it."""
        command = [BIN / "firstparty", "erase", *ERASED[2], "--target", "spark"]
        log, quiet = self.project.folder / "logs/dbt.log", subprocess.DEVNULL
        log.write_text("")
        with psutil.Popen(
            command, cwd=self.project.folder, env=self.environment, stdout=quiet, stderr=quiet
        ) as process:
            while "OK created sql table model intermediate.int_erasures" not in log.read_text():
                assert process.poll() is None, log.read_text()[-4000:]
                time.sleep(0.2)
            started = process.children(recursive=True)
            process.kill()
        assert len(started) > 1  # dbt and Java
        self.project.land(command="rebuild")  # the same killed run, on DuckDB
        return [one for one in psutil.wait_procs(started, 20)[1] if one.status() != psutil.STATUS_ZOMBIE]


@pytest.fixture(scope="session")
def both(tmp_path_factory):
    story = Story(tmp_path_factory.mktemp("engines"))
    project, lake = story.project, Lake(str(story.lake))
    project.land(status="completed")
    project.record_erasure(*ERASED[0])
    project.firstparty("carry-over", env=story.environment)
    story.on_both("first run", "run")
    story.export("first run")
    story.keep_results("first run")

    project.deliver_again()
    story.before_the_dry_run = story.lake_files()
    story.on_both("dry run", "run", "--dry-run")
    story.after_the_dry_run = story.lake_files()

    # The erasure's first build serves for all of these too.
    project.land_on_both(lake)
    project.land_on_both(lake, command="retract", feeds=RETRACTED[:1], name=RETRACTED[1])
    project.land_on_both(lake, command="erase", id_type=ERASED[1][0], id_value=ERASED[1][1])
    story.survivors = story.kill_an_erasure()
    story.on_both("erasure", "erase", *ERASED[2], "--all")
    story.export("erasure")
    story.keep_results("erasure")
    return story
