"""Every model and test, compiled for Spark, is Spark's SQL. It needs no Spark: tests/spark/ runs them."""

import os
import re

import pytest
import sqlglot
from sqlglot import exp

from firstparty.presets.preset import presets
from projects import Project

ONLY_ON_DUCKDB = {"explanations", "dry_run", "pruning", "pruned_lines", "int_stale_records"}
# sqlglot reads these in any dialect.
DUCKDB_WORDS = re.compile(
    r"\b(list(_\w+)?|string_split|array_to_string|unnest|starts_with|ends_with|strpos|struct_\w+|exclude) ?\("
    r"|\b(by name|materialized|lambda|as varchar(?=\)))\b|->>|[^\w)\]]\[|\{"
)


def faults(sql):
    try:
        tree = sqlglot.parse_one(sql, "spark")
    except sqlglot.errors.SqlglotError as error:
        return [str(error)]
    code = re.sub(r"--.*|'(?:[^'\\]|\\.)*'", "''", sql)
    return [found[0] for found in DUCKDB_WORDS.finditer(code)] + ["no query"] * (not isinstance(tree, exp.Query))


def test_each_model_parses_as_spark_sql(tmp_path):
    project = Project(tmp_path / "shop", sample=True)
    for name in presets():
        project.firstparty("add", name)
    (tmp_path / "pyspark.py").touch()  # dbt-spark checks that it can be imported
    options = ["--target", "spark", "--no-introspect", "--no-populate-cache", "--exclude", "landing"]
    project.command("dbt", "compile", *options, env=os.environ | {"PYTHONPATH": str(tmp_path)})

    models = [path.relative_to(project.folder) for path in project.folder.glob("models/**/*.sql")]
    compiled = project.folder / "target/compiled/firstparty"
    left_out = [path for path in models if not (compiled / path).exists()]
    assert {path.stem if path.stem in ONLY_ON_DUCKDB else path.parent.name for path in left_out} == ONLY_ON_DUCKDB
    found = {path.name: faults(path.read_text()) for path in compiled.rglob("*.sql")}
    assert {name: problems for name, problems in found.items() if problems} == {}


@pytest.mark.parametrize(
    "sql",
    [
        "select [x for x in l] from t",
        "select {'a': 1}",
        "select list(a) from t",
        "from a union all by name from b",
        "select s ->> 'a' from t",
        "select a from (t",
    ],
)
def test_duckdbs_own_sql_is_found(sql):
    assert faults(sql)
