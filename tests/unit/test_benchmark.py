"""The benchmark's files are seeded, and its check of agreement can fail."""

import subprocess
import sys

import data
import pytest
from agreement import digest

from projects import CHECKOUT


def baseline_digest(file):
    subprocess.run([sys.executable, CHECKOUT / "benchmarks/peers/fused.py", file, f"{file}.duckdb"], check=True)
    return digest("baseline", file.with_name(f"{file.name}.duckdb"))


def test_the_next_day_differs_in_about_two_lines_of_a_hundred(tmp_path):
    for name, day in [("first", 0), ("again", 0), ("next", 1)]:
        data.users(tmp_path / name, 5000, day)
    first, again, next_day = (set((tmp_path / name).read_text().splitlines()) for name in ["first", "again", "next"])
    assert first == again
    assert len(next_day - first) / 5000 == pytest.approx(0.02, abs=0.005)


def test_a_digest_ignores_the_order_but_no_value_and_no_owner(tmp_path):
    texts = ["A^x:1,2\nB^x:3\n", "B^x:3\nA^x:2,1\n", "A^x:1,2\nB^x:4\n", "A^x:1\nB^x:2,3\n"]
    for at, text in enumerate(texts):
        (tmp_path / str(at)).write_text(text)
    first, *others = (baseline_digest(tmp_path / str(at)) for at in range(len(texts)))
    assert [other == first for other in others] == [True, False, False]
