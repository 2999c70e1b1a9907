# Every target sets up what it needs in a local virtual environment, with pinned versions.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
RUNTIME := $(VENV)/.runtime-installed
DEVELOPMENT := $(VENV)/.development-installed

.PHONY: help demo test lint install-services test-services test-lowest bench bench-large docs pins

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-17s %s\n", $$1, $$2}' Makefile

demo: $(RUNTIME) ## Crawl the practice sites, run both jobs and write a report
	$(BIN)/linkcrawl demo

test: $(DEVELOPMENT) ## Run the tests that need no server or browser
	$(BIN)/python -m pytest -q -n auto

lint: $(DEVELOPMENT) ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install-services: ## Install PostgreSQL, PgBouncer, Redis, Chromium, Firefox and Splash (Debian, as root)
	.ci/install-services

test-services: $(DEVELOPMENT) ## Run the tests that start those servers and browsers
	$(BIN)/python -m pytest -q -n 2 --dist loadgroup -m services --junitxml=build/services.xml

test-lowest: ## Run all tests on the lowest version of each dependency that pyproject.toml allows
	$(PYTHON) -m venv --clear .venv-lowest
	grep -oE '"[a-z][a-z0-9._-]*(\[[a-z]+\])?>=[0-9.]+' pyproject.toml | grep -v setuptools | \
		sed -E 's/^"//; s/\[.*\]//; s/>=/==/' > .venv-lowest/constraints.txt
	.venv-lowest/bin/python -m pip install --quiet --constraint .venv-lowest/constraints.txt \
		--editable '.[browser,dask,postgres,redis,scrapyd,zip,dev]'
	.venv-lowest/bin/python -m pytest -q -n 2 -m ''

bench: $(DEVELOPMENT) ## Measure speed against the usual alternatives
	$(BIN)/python -m benchmarks.speed

bench-large: $(DEVELOPMENT) ## Measure speed and memory at full scale
	$(BIN)/python -m benchmarks.speed --large

docs: $(DEVELOPMENT) ## Write docs/reference.md again from the commands and settings
	$(BIN)/python docs/generate_reference.py

pins: $(DEVELOPMENT) ## Write constraints.txt again from what is installed
	$(BIN)/python -m pip freeze --all --exclude-editable --exclude pip > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "linkcrawl needs Python 3.11 or later. Name one: make PYTHON=python3.12"; exit 2; }
	$(PYTHON) -m venv $(VENV) || { rm -f $(BIN)/python; exit 1; }

$(RUNTIME): pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing linkcrawl into $(VENV). The first time takes a minute or two."
	$(INSTALL) --editable '.[zip]'
	@touch $@

$(DEVELOPMENT): pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing linkcrawl and its test tools into $(VENV). The first time takes a few minutes."
	$(INSTALL) --editable '.[browser,dask,postgres,redis,scrapyd,zip,dev]'
	@touch $@ $(RUNTIME)
