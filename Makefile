PROFILE ?= pr-fast
PYTHON ?= python3

READY := .venv/.ready
# DVC starts each stage with the `python` on PATH.
RUN := PATH="$(CURDIR)/.venv/bin:$$PATH"

.PHONY: ci test lint bench setup

ci: $(READY)
	$(RUN) dvc repro gate@$(PROFILE)

test: $(READY)
	$(RUN) pytest --numprocesses 2

lint: $(READY)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

bench: $(READY)
	$(RUN) python benchmarks/simulate_verdicts.py

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(RUN) pip install --quiet --constraint constraints.txt torch
	$(RUN) pip install --quiet --constraint constraints.txt --editable '.[hf,dev]'
	$(RUN) alteron setup
	touch $@
