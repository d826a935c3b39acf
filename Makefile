PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: demo install test lint format pin

demo: install
	$(BIN)/pauta demo

install: .venv/.installed

test: .venv/.installed-dev
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile --no-loadscope-reorder

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy

format: .venv/.installed-dev
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

pin:
	$(BIN)/python tools/pin.py > constraints.new
	mv constraints.new constraints.txt

.env:
	umask 077; $(PYTHON) -c 'import re, secrets, sys; print(re.sub("PASSWORD=", lambda name: name[0] + secrets.token_hex(16), sys.stdin.read()), end="")' < .env.example > $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 14) or sys.exit("Pauta needs Python 3.14: make PYTHON=/path/to/python3.14")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Pauta into .venv. The first time takes a few minutes."
	@$(INSTALL) .
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Pauta and its test tools into .venv. The first time takes a few minutes."
	@$(INSTALL) '.[dev]'
	@touch $@ .venv/.installed
