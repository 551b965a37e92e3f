PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: run test lint test-browser test-judge test-install test-spark

run: $(READY)
	-$(BIN)/privcore setup
	$(BIN)/privcore $(ARGS)

test: $(READY)
	$(BIN)/privcore setup
	$(BIN)/pytest -q

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-browser: $(READY)
	$(BIN)/privcore setup
	$(BIN)/pytest -q --tb=short -m 'browser and not judge'

test-judge: $(READY)
	$(BIN)/privcore setup --judge
	$(BIN)/pytest -q --tb=short -m judge

test-install: $(READY)
	$(BIN)/pytest -q --tb=short -m install

test-spark: $(READY)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements-spark.txt
	$(BIN)/pytest -q --tb=short -m spark

$(READY): pyproject.toml requirements.txt requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "privcore needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev]'
	touch $@
