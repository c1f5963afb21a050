PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test backends lint bench

run: $(VENV)/.installed
	$(BIN)/conformance run $(ARGS)

test: $(VENV)/.installed
	$(BIN)/pytest -n auto $(ARGS)

bench: $(VENV)/.installed
	$(BIN)/conformance bench $(ARGS)

backends: $(VENV)/.installed
	scripts/install-backends $(VENV)

# mypy and import-linter cannot follow setup.py's folder mapping, so they read a copy laid out as installed.
lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	tree=$$(mktemp -d) && trap 'rm -r $$tree' EXIT && bin=$(abspath $(BIN)) && \
	cp -rp conformance pyproject.toml $$tree && cp -rp cases kernels reference $$tree/conformance && cd $$tree && \
	$$bin/mypy --cache-dir $(CURDIR)/.mypy_cache conformance && $$bin/lint-imports --no-cache

$(VENV)/.installed: pyproject.toml setup.py constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[frameworks,dev]'
	touch $@
