"""A firstparty project in a temporary folder, driven from outside as a user would."""

import csv
import hashlib
import os
import subprocess
import sys
import time
from contextlib import chdir, contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from unittest.mock import patch
from uuid import UUID

import duckdb
import yaml
from click.testing import CliRunner

from firstparty.cli import main
from firstparty.clock import utc_now
from firstparty.config.project import load_project
from firstparty.landing import raw
from firstparty.landing.run import land
from firstparty.request import Request

CHECKOUT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent


def users(folder, **settings):
    """A CSV feed of users whose customer id is in the column `id`."""
    return {"kind": "users", "sources": [f"drop/{folder}/"], "ids": {"customer_id": "id"}} | settings


def caret(folder, **settings):
    return {"kind": "users", "sources": [f"drop/{folder}/"], "format": "caret", "id_type": "customer_id"} | settings


def link(files, **keys):
    return {"files": files, "keys": keys}


def rule(feed, source, target=None, **columns):
    action = {"action": "rename", "target_field": target} if target else {"action": "keep"}
    return {"feed": feed, "source_field": source} | action | columns


def md5(*texts):
    return UUID(hashlib.md5("\x1f".join(map(str, texts)).encode()).hexdigest())


@cache
def loaded(folder, past_feeds, *configuration):
    return load_project(folder, past_feeds)


class Killed(BaseException):
    """Stands for a kill, which no `except Exception` sees."""


def call(*arguments, status=0):
    """`firstparty` in this process, which is quick, in the working folder."""
    done = CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


class Project:
    def __init__(self, folder, sample=False, example=None, is_there=False):
        self.folder = folder
        if not is_there:
            options = ["--example", example] if example else [] if sample else ["--empty"]
            call("init", folder, *options)

    def declare(self, **feeds):
        (self.folder / "feeds.yml").write_text(yaml.safe_dump({"feeds": feeds}, sort_keys=False))

    def exports(self, **exports):
        (self.folder / "exports.yml").write_text(yaml.safe_dump({"exports": exports}, sort_keys=False))

    def seed(self, name, *rows):
        """Writes only the columns that the rows use."""
        with (self.folder / "seeds" / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, dict.fromkeys(column for row in rows for column in row))
            writer.writeheader()
            writer.writerows(rows)

    def processors(self, **models):
        """Writes each feed's processor, as the model FEED_processed."""
        for feed, sql in models.items():
            (self.folder / f"models/processors/{feed}_processed.sql").write_text(sql)
        self._set_vars(processors={feed: f"{feed}_processed" for feed in models})

    def stop_the_clock(self, at=None):
        """For comparing builds: results such as `days_since_last_order` count from the latest run, on whatever day."""
        self._set_vars(as_of=str(at or utc_now()))

    def _set_vars(self, **variables):
        settings = yaml.safe_load((self.folder / "dbt_project.yml").read_text())
        settings["vars"] = settings.get("vars", {}) | variables
        (self.folder / "dbt_project.yml").write_text(yaml.safe_dump(settings, sort_keys=False))

    def put(self, name, content, modified=None):
        path = self.folder / "drop" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if modified:
            moment = datetime.fromisoformat(str(modified)).replace(tzinfo=UTC).timestamp()
            os.utime(path, (moment, moment))
        return path

    def command(self, program, *arguments, status=0, **options):
        options = {"cwd": self.folder, "capture_output": True, "text": True} | options
        done = subprocess.run([BIN / program, *arguments], **options)
        assert "Traceback" not in done.stdout + done.stderr
        assert done.returncode in (status if isinstance(status, tuple) else [status]), (done.stdout + done.stderr)[
            -4000:
        ]
        return done

    def firstparty(self, *arguments, **options):
        return self.command("firstparty", *arguments, **options)

    def call(self, *arguments, status=0):
        with chdir(self.folder):
            return call(*arguments, status=status)

    def build(self, *arguments, **options):
        """With the grain tests, but without the unit tests, which do not depend on a project's data."""
        return self.command("dbt", "build", "--exclude", "test_type:unit", *arguments, **options)

    @patch("firstparty.landing.intake.SECONDS_BETWEEN_REPORTS", float("inf"))  # or a stalled machine would say more
    def land(self, *feeds, status=None, **request):
        """The loaders alone, which is quick. Returns what they said."""
        said, request = [], Request(feeds=[*feeds], **request)
        with duckdb.connect(self.folder / "warehouse.duckdb") as connection:
            files = [self.folder / "feeds.yml", *self.folder.glob("seeds/*.csv")]
            project = loaded(self.folder, frozenset(raw.known_feeds(connection)), *map(Path.read_bytes, files))
            land(connection, project, request, "test", said.append)
            if status:
                raw.end_run(connection, "test", status)
        return said

    def record_erasure(self, id_type, id_value):
        """As `firstparty erase` would, before any build. Warehouses hold these hashes, so they must never change."""
        self.land(command="rebuild")
        with duckdb.connect(self.folder / "warehouse.duckdb") as connection:
            run_id = raw.next_number(connection, "runs", "run_id") - 1
            hashes = {"key_hash": md5("erased", md5(id_type, id_value)), "text_hash": md5("erased", id_value.lower())}
            raw.insert(connection, "erased_ids", run_id=run_id, has_owner=False, **hashes)
            raw.insert(connection, "erasures", run_id=run_id, cause="request", line_count=0, is_compacted=False)

    def edit(self, path, old, new):
        """Returns a function that reverts the edit."""
        path = self.folder / path
        text = path.read_text()
        assert old in text
        path.write_text(text.replace(old, new))
        return lambda: path.write_text(text)

    def rows(self, sql, *parameters):
        with duckdb.connect(self.folder / "warehouse.duckdb", read_only=True) as connection:
            return sorted(connection.execute(sql, parameters).fetchall(), key=repr)

    def landed_lines(self):
        return [line for (line,) in self.rows("select line from raw.lines")]

    def attributes(self, id_value):
        """{attribute: its values, sorted and joined by |} for the profile with this id."""
        query = """
            select attribute, string_agg(value, '|' order by value)
            from profile_identifiers join profile_attributes using (profile_id)
            where id_value = ? group by attribute
        """
        return dict(self.rows(query, id_value))

    def tables_holding(self, *texts):
        """{text: the tables in which it stands, in any letter case}, for the texts that stand in any."""
        with duckdb.connect(self.folder / "warehouse.duckdb", read_only=True) as connection:
            tables = connection.sql("select schema_name || '.' || table_name from duckdb_tables()").fetchall()
            cells = {table: str(connection.sql(f"from {table}").fetchall()).lower() for (table,) in tables}
        cells = {table: text.replace("\\'", "'") for table, text in cells.items()}
        found = {text: [table for table in cells if text.lower() in cells[table]] for text in texts}
        return {text: tables for text, tables in found.items() if tables}

    def results(self):
        """Every table and view in `main`, but the lists of runs."""
        with duckdb.connect(self.folder / "warehouse.duckdb", read_only=True):  # keeps it open between the queries
            names = self.rows("select table_name from information_schema.tables where table_schema = 'main'")
            return {name: self.rows(f"from {name}") for (name,) in names if not name.endswith("port_runs")}


@contextmanager
def watching(project, *arguments):
    log = project.folder / "watch.log"
    command, environment = [BIN / "firstparty", "watch", *arguments], os.environ | {"DBT_WRITE_JSON": "true"}
    with (
        log.open("w") as output,
        log.open() as lines,
        subprocess.Popen(command, cwd=project.folder, stdout=output, stderr=output, env=environment) as process,
    ):

        def until(words):
            """What it printed since the last call."""
            said, deadline = "", time.monotonic() + 180
            while words not in said:
                assert time.monotonic() < deadline, said
                said += lines.readline() or time.sleep(0.05) or ""
            return said

        try:
            yield process, until
        finally:
            process.terminate()
