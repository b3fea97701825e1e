PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
ROS_PACKAGES := $(shell find ros tests/ros/stand_ins -type f)

.PHONY: demo quick test test-ros lint train

demo: .venv/.core
	$(BIN)/lookplangraph demo

quick: .venv/.all
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile -m "not slow"

test: .venv/.all
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

test-ros: .venv/.ros .venv/.models
	OMP_NUM_THREADS=1 tests/ros/isolated.sh python -m pytest tests/ros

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

.venv/.core: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv. This takes a minute."
	$(INSTALL) --editable .
	touch $@

.venv/.all: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing every extra into .venv. This takes a few minutes."
	$(INSTALL) --editable ".[all,dev]"
	touch $@ .venv/.core

.venv/.ros: tests/ros/setup.sh tests/ros/requirements.txt $(ROS_PACKAGES) | $(BIN)/python
	@echo "Installing ROS 2 into .venv/ros, and building its interfaces. This takes two minutes."
	tests/ros/setup.sh
	touch $@

# The ROS tests have no network, so every model is fetched and prepared first.
.venv/.models: .venv/.all
	$(BIN)/lookplangraph download
	touch $@
