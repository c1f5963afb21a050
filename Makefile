PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test backends oldest publish lint bench

run: $(VENV)/.installed
	$(BIN)/conformance run $(ARGS)

test: $(VENV)/.installed
	$(BIN)/pytest -n auto $(ARGS)

bench: $(VENV)/.installed
	$(BIN)/conformance bench $(ARGS)
	$(BIN)/python scripts/time_suite.py

backends: $(VENV)/.installed
	scripts/install-backends $(VENV)

oldest: .venv-oldest/.installed

# A new violation (status 1) is published too, marked as new.
publish: backends
	$(BIN)/conformance run --config reports/publish.yaml $(ARGS) || test $$? -eq 1
	$(BIN)/conformance publish reports/latest/publish --out reports/published \
		--not-run 'torch on CUDA=needs an NVIDIA GPU' \
		--not-run 'onnxruntime on CUDA=needs an NVIDIA GPU' \
		--not-run 'opencv-dnn on CUDA=needs an NVIDIA GPU and a CUDA build'
	$(BIN)/python scripts/picture_matrix.py reports/published/index.html docs/images/matrix.png

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy conformance
	$(BIN)/lint-imports --no-cache

$(VENV)/.installed: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[frameworks,dev]'
	touch $@

.venv-oldest/.installed: pyproject.toml constraints-oldest.txt scripts/install-oldest
	PYTHON=$(PYTHON) scripts/install-oldest
	touch $@
