PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check

.PHONY: demo test lint docs

demo: $(VENV)/installed
	@$(BIN)/python scripts/demo.py

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest -q -n auto $(TESTS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict factlint validators
	$(BIN)/lint-imports
	$(BIN)/python scripts/rules_page.py --check
	$(BIN)/factlint check --all --require-environment

docs: $(VENV)/installed
	$(BIN)/python scripts/rules_page.py
	$(BIN)/python scripts/demo_picture.py

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(PIP) install -qq -e .
	@touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	$(PIP) install -qq -e '.[dev]'
	@touch $@ $(VENV)/installed
