PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test backends publish lint bench

run: $(VENV)/.installed
	$(BIN)/conformance run $(ARGS)

test: $(VENV)/.installed
	$(BIN)/pytest -n auto $(ARGS)

bench: $(VENV)/.installed
	$(BIN)/conformance bench $(ARGS)
	$(BIN)/python scripts/time_suite.py

backends: $(VENV)/.installed
	scripts/install-backends $(VENV)

# A new violation (status 1) is published too, marked as new.
publish: backends
	$(BIN)/conformance run --config reports/publish.yaml $(ARGS) || test $$? -eq 1
	$(BIN)/conformance publish reports/latest/publish --out reports/published \
		--not-run 'torch on CUDA=needs an NVIDIA GPU' \
		--not-run 'onnxruntime on CUDA=needs an NVIDIA GPU' \
		--not-run 'opencv-dnn on CUDA=needs an NVIDIA GPU and a CUDA build'
	$(BIN)/python scripts/picture_matrix.py reports/published/index.html docs/images/matrix.png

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
