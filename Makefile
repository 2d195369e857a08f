PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

# Inspect needs an older python-dateutil than the one pinned, so the hosts have their own environment and pins.
HOSTS := .venv/hosts

.PHONY: run test test-hosts fuzz lint bench docs pins

run: .venv/.runtime
	@$(BIN)/tuner

test: .venv/.dev
	$(BIN)/pytest --quiet --numprocesses auto

test-hosts: $(HOSTS)/.installed
	$(HOSTS)/bin/pytest --quiet tests/hosts

fuzz: .venv/.dev
	$(BIN)/pytest --quiet --hypothesis-profile long tests/test_fuzz.py

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/growth.py

# The generated tables and the screenshot.
docs: .venv/.dev
	$(BIN)/python scripts/reference.py
	$(BIN)/python scripts/screenshot.py

# Pin what is installed now.
pins: $(HOSTS)/.installed
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt
	$(HOSTS)/bin/python -m pip freeze --exclude-editable > constraints-hosts.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv ..."
	@$(INSTALL) .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv ..."
	@$(INSTALL) '.[dev]'
	@touch $@ .venv/.runtime

$(HOSTS)/.installed: pyproject.toml constraints-hosts.txt | $(BIN)/python
	@echo "Installing into $(HOSTS) ..."
	@$(BIN)/python -m venv $(HOSTS)
	@$(HOSTS)/bin/python -m pip install --quiet --disable-pip-version-check --constraint constraints-hosts.txt --editable '.[hosts]'
	@touch $@
