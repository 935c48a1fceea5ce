PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: all test lint docs test-docs bench vscode

all: $(INSTALLED)
	$(BIN)/derivations regenerate

test: $(INSTALLED)
	$(BIN)/pytest -q -n auto

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(INSTALLED)
	$(BIN)/python -m derivations.book build/docs

test-docs: docs
	$(BIN)/pytest -q tests/book/check_built.py tests/browser/check_*.py

bench: $(INSTALLED)
	$(BIN)/python -m tests.benchmarks

vscode:
	rm -rf build/vscode && mkdir -p build && cp -r editors/vscode build/vscode
	cd build/vscode && npm install --silent --no-package-lock --ignore-scripts \
		&& npx vsce package --allow-missing-repository --skip-license --out ../derivations.vsix

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	$(BIN)/python -m compileall -q derivations
	touch $@
