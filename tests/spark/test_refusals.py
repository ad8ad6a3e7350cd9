"""What cannot agree is refused by name. These tests edit the project, so they come last."""

import pytest
from everything import RETRACTED

pytestmark = pytest.mark.spark


def test_what_spark_would_read_otherwise_is_refused_by_name(both):
    project = both.project
    (project.folder / "models/bounded.sql").write_text(r"""select {{ regex_finds("'é'", '\\bx') }} as is_found""")
    said = project.command("dbt", "parse", "--target", "spark", status=2).stdout
    (project.folder / "models/bounded.sql").unlink()
    assert r"The target spark cannot read \b in the pattern \bx" in said


def test_a_failed_build_names_each_model_and_keeps_the_results(both):
    models = {
        "processors/newsletter_processed.sql": "select 1 as record_id, date '2026-03-02' - date '2026-03-01' as wait",
        "growing.sql": "{{ config(materialized='incremental') }} select 1 as one",
        "broken.sql": "select raise_error('boom') as nothing",
        "scripted.py": "def model(dbt, session):\n    return session.sql('select 1 as one')",
        "own.sql": "{{ config(post_hook='select unchecked from {{ this }}') }} select 'new' as name",
        "../snapshots/past.sql": """{% snapshot past %}
            {{ config(unique_key='one', strategy='check', check_cols='all') }} select 1 as one
        {% endsnapshot %}""",
    }
    (both.project.folder / "snapshots").mkdir()
    for name, sql in models.items():
        (both.project.folder / "models" / name).write_text(sql)
    done = both.project.firstparty("approve", *RETRACTED, "--target", "spark", status=1, env=both.environment)
    said = " ".join(done.stderr.split())
    assert "newsletter_processed.wait is an interval" in said
    assert "growing cannot be incremental" in said
    assert "broken.sql: [USER_RAISED_EXCEPTION] boom" in said
    assert "scripted cannot be a Python model" in said
    assert "past cannot be a dbt snapshot" in said
    assert "`unchecked` cannot be resolved" in said
    assert "it's" in both.call("spark", "query", "select name from own", status=0)
    assert "Jonas" in both.call("spark", "query", "select name from profiles where name like 'J%'", status=0)
