PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check

.PHONY: demo test lint docs

demo: .venv/installed
	@$(BIN)/python scripts/demo.py

test: .venv/installed-dev
	$(BIN)/python -m pytest -q -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict factlint validators
	$(BIN)/lint-imports
	$(BIN)/python scripts/rules_page.py --check
	$(BIN)/factlint check --all --require-environment

docs: .venv/installed
	$(BIN)/python scripts/rules_page.py
	$(BIN)/python scripts/demo_picture.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(PIP) install -qq -e .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(PIP) install -qq -e '.[dev]'
	@touch $@ .venv/installed
