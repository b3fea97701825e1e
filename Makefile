PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint train

demo: .venv/.local
	$(BIN)/lookplangraph demo

test: .venv/.all
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/.all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

train: .venv/.all
	$(BIN)/python -m training

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.local: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv. With PyTorch this takes a few minutes."
	$(INSTALL) --editable ".[local]"
	touch $@

.venv/.all: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing every extra into .venv. This takes a few minutes."
	$(INSTALL) --editable ".[all,dev]"
	touch $@ .venv/.local
