PYTHON ?= python3
PORT ?= 8080
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: run docs test test-slow test-spark lint bench azurite

# Import the sample shop, and show some of its profiles.
run: .venv/has-firstparty
	$(BIN)/dbt build
	@echo
	@$(BIN)/firstparty query "select feed, source_file, line_number, reason from rejected_lines order by all"
	@echo
	@$(BIN)/firstparty query "select customer_id, name, city, tier, points, interests from profiles where name is not null order by 1"

# The dbt docs site of the sample shop, at http://127.0.0.1:8080. For another port: make docs PORT=8000
docs: .venv/has-firstparty
	$(BIN)/firstparty run || test $$? = 1
	$(BIN)/firstparty docs --port $(PORT)

test: .venv/has-test
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder -m 'not slow and not spark'

# The tests that take longest: see docs/developing.md.
test-slow: .venv/has-test
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder -m slow

# Builds one project on DuckDB and on Spark, and compares the tables. It needs Java 17.
test-spark: .venv/has-test .venv/has-spark
	$(BIN)/pytest -m spark tests/spark

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	FIRSTPARTY_WAREHOUSE=:memory: $(BIN)/sqlfluff lint --processes 2 models tests/dbt/*.sql

# About 50 minutes. For a part of it: make bench BENCH="csv orders"
bench: .venv/has-bench
	$(BIN)/python benchmarks/run.py $(BENCH)

# The emulator of Azure Blob Storage, whose tests are skipped without it. It needs npm.
azurite: | $(BIN)/pip
	npm install --prefix .venv/azurite --no-audit --no-fund --ignore-scripts --loglevel error azurite@3.35.0

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "firstparty needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/has-firstparty: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[$*]'
	@touch $@
